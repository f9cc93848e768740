//! The TOML form of a profile. Users store these files, so a released format version stays readable.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::profile::Wire;
use super::{Basis, Citation, ErrorForm, Limit, Measure, NameRule, Profile, Shape, Standing, Subject, Target};
use crate::json::Keyword;
use crate::text::suggestion;

const FORMAT: i64 = 1;

/// A mistake in a profile.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{source_name}:{line}: {cause}")]
pub struct ProfileError {
    /// The file's name.
    pub source_name: String,
    /// The line, from 1.
    pub line: usize,
    /// What is wrong, with the nearest valid name where there is one.
    pub cause: String,
}

type Table<T> = BTreeMap<Spanned<String>, T>;

#[derive(Deserialize)]
struct Version {
    format: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    format: Spanned<i64>,
    id: Spanned<String>,
    extends: Option<Spanned<String>>,
    title: Option<String>,
    provider: Option<String>,
    about: Option<String>,
    #[serde(default)]
    plain: bool,
    #[serde(default)]
    relay: bool,
    strict: Option<bool>,
    counterpart: Option<String>,
    siblings: Option<Vec<String>>,
    formats: Option<Vec<String>>,
    envelope_source: Option<Spanned<String>>,
    wire: Option<Spanned<Wire>>,
    #[serde(default)]
    sources: BTreeMap<String, Citation>,
    #[serde(default)]
    keywords: Table<Spanned<String>>,
    #[serde(default)]
    shapes: Table<Spanned<String>>,
    #[serde(default)]
    limits: Table<Spanned<toml::Value>>,
    tool_names: Option<Vec<Names>>,
    argument_names: Option<Vec<Names>>,
    #[serde(default)]
    errors: Vec<Spanned<ErrorForm>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Names {
    first: Option<String>,
    characters: Option<String>,
    length: Option<usize>,
    #[serde(default)]
    barred: Vec<String>,
    otherwise: Option<Spanned<String>>,
}

struct Mistake(Range<usize>, String);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    /// Checked by the tests, so that start-up need not compile its patterns.
    BuiltIn,
    User,
}

pub(super) fn parse(
    name: &str,
    text: &str,
    author: Author,
    base: &dyn Fn(&str) -> Result<Target, String>,
) -> Result<Profile, ProfileError> {
    build(name, text, author, base).map_err(|Mistake(span, cause)| {
        let line = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
        ProfileError { source_name: name.to_owned(), line, cause }
    })
}

fn syntax(error: toml::de::Error) -> Mistake {
    // serde quotes the wrong name first and the valid ones after it.
    let mut quoted = error.message().split('`').skip(1).step_by(2);
    let hint = quoted.next().map(|typed| suggestion(typed, quoted)).filter(|hint| !hint.is_empty());
    let cause = hint.map_or(error.message().to_owned(), |hint| {
        error.message().split(',').next().unwrap_or_default().to_owned() + &hint
    });
    Mistake(error.span().unwrap_or_default(), cause)
}

fn build(
    name: &str,
    text: &str,
    author: Author,
    base: &dyn Fn(&str) -> Result<Target, String>,
) -> Result<Profile, Mistake> {
    if author == Author::User {
        match toml::from_str::<Version>(text).map_err(syntax)?.format {
            None => return Err(Mistake(0..0, format!("the profile must begin with `format = {FORMAT}`"))),
            Some(format) if *format.get_ref() != FORMAT => {
                return Err(Mistake(
                    format.span(),
                    format!("this release reads format {FORMAT}, not {}", format.get_ref()),
                ));
            }
            Some(_) => {}
        }
    }
    let file: File = toml::from_str(text).map_err(syntax)?;
    if file.id.get_ref().is_empty() || file.id.get_ref().contains([',', ':', ' ']) || file.id.get_ref() == "all" {
        return Err(Mistake(file.id.span(), "an id is one word, without `,` or `:`, and is not `all`".into()));
    }
    let mut profile = match &file.extends {
        Some(id) => base(id.get_ref()).map_err(|cause| Mistake(id.span(), cause))?.profile().clone(),
        None if file.wire.is_none() => {
            return Err(Mistake(file.format.span(), "a profile needs `extends` or a `[wire]` table".into()));
        }
        None => Profile::default(),
    };
    profile.id = file.id.into_inner();
    profile.title = file.title.unwrap_or_else(|| profile.id.clone());
    profile.about = file.about.unwrap_or_default();
    (profile.plain, profile.relay) = (file.plain, file.relay);
    profile.strict = file.strict.unwrap_or(profile.strict);
    profile.siblings = file.siblings.unwrap_or_default();
    profile.counterpart = file.counterpart.or(profile.counterpart.filter(|_| author == Author::User));
    profile.provider =
        file.provider.unwrap_or(if author == Author::User { "Your profiles".into() } else { profile.provider });
    profile.formats = file.formats.unwrap_or(profile.formats);
    if let Some(wire) = file.wire {
        if wire.get_ref().schema.is_empty() {
            return Err(Mistake(wire.span(), "`schema` needs at least one key".into()));
        }
        profile.wire = wire.into_inner();
    }
    profile.citations.extend(file.sources.into_iter().map(|(key, citation)| (key, Arc::new(citation))));
    let claims = Claims {
        citations: profile.citations.clone(),
        fallback: Arc::new(Citation { source: name.into(), ..Citation::default() }),
    };
    if let Some(source) = file.envelope_source {
        profile.envelope = claims.basis(&format!("accepted: {}", source.get_ref()), source.span())?;
    }

    let keywords: Vec<_> = Keyword::KNOWN.iter().copied().chain([Keyword::Unknown]).map(Subject::Keyword).collect();
    claims.fill(&mut profile.keywords, &file.keywords, &keywords, "keyword")?;
    let watched = |keyword: &Keyword| profile.keyword(*keyword).standing != Standing::Accepted;
    profile.watched = Keyword::KNOWN.iter().copied().chain([Keyword::Unknown]).filter(watched).collect();
    claims.fill(
        &mut profile.shapes,
        &file.shapes,
        &Shape::ALL.iter().copied().map(Subject::Shape).collect::<Vec<_>>(),
        "shape",
    )?;

    profile.limits.resize(Measure::ALL.len(), Vec::new());
    for (key, value) in &file.limits {
        let slot = position(
            &Measure::ALL.iter().map(|measure| measure.name()).collect::<Vec<_>>(),
            key.get_ref(),
            key.span(),
            "limit",
        )?;
        let values = value.get_ref().as_array().map_or(std::slice::from_ref(value.get_ref()), |values| values);
        profile.limits[slot] =
            values.iter().map(|one| claims.limit(Measure::ALL[slot], one, value.span())).collect::<Result<_, _>>()?;
    }
    for (subject, rules, given) in [
        (Subject::ToolName, &mut profile.tool_names, file.tool_names),
        (Subject::ArgumentName, &mut profile.argument_names, file.argument_names),
    ] {
        if let Some(given) = given {
            *rules = given.into_iter().map(|names| claims.names(subject, names)).collect::<Result<_, _>>()?;
        }
    }
    if let Some(form) = file.errors.iter().find(|form| author == Author::User && form.get_ref().regex().is_none()) {
        return Err(Mistake(form.span(), "`pattern` is not a valid regular expression".into()));
    }
    // Errors stay with the profile that states them; `locate` tries an heir's rules when it is asked to.
    profile.errors = file.errors.into_iter().map(Spanned::into_inner).collect();
    Ok(profile)
}

fn position(names: &[&str], typed: &str, span: Range<usize>, sort: &str) -> Result<usize, Mistake> {
    let unknown = || Mistake(span, format!("unknown {sort} `{typed}`{}", suggestion(typed, names.iter().copied())));
    names.iter().position(|name| *name == typed).ok_or_else(unknown)
}

struct Claims {
    citations: BTreeMap<String, Arc<Citation>>,
    fallback: Arc<Citation>,
}

impl Claims {
    /// Reads `standing` or `standing: source`.
    fn basis(&self, claim: &str, span: Range<usize>) -> Result<Basis, Mistake> {
        use Standing::*;
        const STANDINGS: [Standing; 6] = [Accepted, Unenforced, AtRisk, Precaution, Dropped, Refused];
        let (standing, source) =
            claim.split_once(':').map_or((claim, None), |(standing, source)| (standing, Some(source.trim())));
        let standing = STANDINGS[position(&STANDINGS.map(Standing::name), standing.trim(), span.clone(), "standing")?];
        let citation = match source {
            None => &self.fallback,
            Some(key) => self.citations.get(key).ok_or_else(|| {
                Mistake(
                    span,
                    format!("unknown source `{key}`{}", suggestion(key, self.citations.keys().map(String::as_str))),
                )
            })?,
        };
        Ok(Basis { subject: Subject::Nothing, standing, citation: Some(citation.clone()) })
    }

    /// A key holds one or more names, or `*` for all those that this file does not name.
    fn fill(
        &self,
        slots: &mut Vec<Basis>,
        table: &Table<Spanned<String>>,
        subjects: &[Subject],
        sort: &str,
    ) -> Result<(), Mistake> {
        let names: Vec<_> = subjects.iter().map(|subject| subject.name()).collect();
        slots.resize(names.len(), Basis::default());
        let (rest, named): (Vec<_>, Vec<_>) = table.iter().partition(|(key, _)| key.get_ref() == "*");
        for (_, claim) in rest {
            slots.fill(self.basis(claim.get_ref(), claim.span())?);
        }
        for (key, claim) in named {
            let basis = self.basis(claim.get_ref(), claim.span())?;
            for name in key.get_ref().split_whitespace() {
                slots[position(&names, name, key.span(), sort)?] = basis.clone();
            }
        }
        slots.iter_mut().zip(subjects).for_each(|(slot, subject)| slot.subject = *subject);
        Ok(())
    }

    /// Reads `64`, or `"64 standing: source"`.
    fn limit(&self, measure: Measure, value: &toml::Value, span: Range<usize>) -> Result<Limit, Mistake> {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let (most, claim) = text.split_once(' ').unwrap_or((&text, "refused"));
        let most = most
            .parse()
            .map_err(|_| Mistake(span.clone(), "a limit is a count, as in `64` or `\"64 at-risk\"`".into()))?;
        Ok(Limit { most, basis: Basis { subject: Subject::Measure(measure), ..self.basis(claim, span)? } })
    }

    fn names(&self, subject: Subject, names: Names) -> Result<NameRule, Mistake> {
        let (claim, span) = names.otherwise.as_ref().map_or(("refused", 0..0), |claim| (claim.get_ref(), claim.span()));
        Ok(NameRule {
            first: names.first.as_deref().map(character_set),
            rest: names.characters.as_deref().map(character_set),
            most: names.length.unwrap_or(usize::MAX),
            barred: names.barred,
            basis: Basis { subject, ..self.basis(claim, span)? },
        })
    }
}

/// Reads ranges as in `a-zA-Z0-9_-`.
fn character_set(ranges: &str) -> u128 {
    let (mut set, mut rest) = (0, ranges.as_bytes());
    while let [low, after @ ..] = rest {
        let (high, after) = if let [b'-', high, after @ ..] = after { (high, after) } else { (low, after) };
        set |= (*low..=*high).filter(u8::is_ascii).fold(0, |bits, byte| bits | 1_u128 << byte);
        rest = after;
    }
    set
}
