//! The TOML form of a profile. Users store these files, so a released format version stays readable.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use enum_map::{Enum, EnumMap};
use enumset::EnumSet;
use serde::Deserialize;
use toml::Spanned;

use super::{
    Characters, Citation, Claim, Claims, ErrorForm, FormatRule, Limit, Measure, NameRule, Profile, ResponseForm,
    Standing, Subject, Target, UnknownTarget, Wire,
};
use crate::json::Keyword;
use crate::schema::{Shape, Shapes};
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

/// Read first, as a later format may have keys that this release does not know.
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
    counterpart: Option<Spanned<String>>,
    #[serde(default)]
    siblings: Vec<Spanned<String>>,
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
    output: Option<Output>,
    response: Option<Spanned<Response>>,
    #[serde(default)]
    no_response: bool,
    tool_names: Option<Vec<Names>>,
    namespace_names: Option<Vec<Names>>,
    argument_names: Option<Vec<Names>>,
    #[serde(default)]
    errors: Vec<Spanned<ErrorForm>>,
}

/// The claims about output schemas.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Output {
    #[serde(default)]
    keywords: Table<Spanned<String>>,
    #[serde(default)]
    shapes: Table<Spanned<String>>,
}

/// A [`ResponseForm`] as it is written. What it leaves out is inherited.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Response {
    wire: Option<String>,
    source: Option<Spanned<String>>,
    always_strict: Option<bool>,
    rules_of: Option<Spanned<String>>,
    unseen: Option<Spanned<String>>,
    ordering: Option<Spanned<String>>,
    with_tools: Option<Spanned<String>>,
    nameless: Option<Spanned<String>>,
    names: Option<Vec<Names>>,
    #[serde(default)]
    keywords: Table<Spanned<String>>,
    #[serde(default)]
    shapes: Table<Spanned<String>>,
}

/// A [`NameRule`] as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Names {
    first: Option<String>,
    characters: Option<String>,
    length: Option<usize>,
    #[serde(default)]
    barred: Vec<String>,
    #[serde(default)]
    barred_characters: String,
    #[serde(default)]
    nested: bool,
    otherwise: Option<Spanned<String>>,
}

/// What is wrong with which bytes of the file.
struct Mistake {
    span: Range<usize>,
    cause: String,
}

impl Mistake {
    fn new(span: Range<usize>, cause: impl ToString) -> Self {
        Self { span, cause: cause.to_string() }
    }

    fn of_syntax(error: toml::de::Error) -> Self {
        let (message, span) = (error.message(), error.span().unwrap_or_default());
        // serde quotes the wrong name first and the valid ones after it.
        let mut quoted = message.split('`').skip(1).step_by(2);
        let hint = quoted.next().map(|typed| suggestion(typed, quoted)).unwrap_or_default();
        match message.split_once(',') {
            Some((wrong, _)) if !hint.is_empty() => Self::new(span, format!("{wrong}{hint}")),
            _ => Self::new(span, format!("{message}{hint}")),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    /// Checked by the tests, so that start-up need not compile its patterns or look its siblings up.
    BuiltIn,
    User,
}

/// One profile's text, and what reading it needs.
#[derive(Clone, Copy)]
pub(super) struct Reader<'r> {
    pub name: &'r str,
    pub text: &'r str,
    pub author: Author,
    /// Finds a target that the profile names.
    pub find: &'r dyn Fn(&str) -> Result<Target, UnknownTarget>,
}

impl Reader<'_> {
    pub fn read(self) -> Result<Profile, ProfileError> {
        self.profile().map_err(|mistake| self.placed(mistake))
    }

    fn placed(self, mistake: Mistake) -> ProfileError {
        let line = self.text.bytes().take(mistake.span.start).filter(|&byte| byte == b'\n').count() + 1;
        ProfileError { source_name: self.name.to_owned(), line, cause: mistake.cause }
    }

    fn profile(self) -> Result<Profile, Mistake> {
        if self.author == Author::User {
            self.check_version()?;
        }
        let mut file: File = toml::from_str(self.text).map_err(Mistake::of_syntax)?;
        let mut profile = self.base(&file)?;
        self.read_listing(&file, &mut profile)?;
        if let Some(wire) = file.wire.take() {
            if wire.get_ref().schema.is_empty() {
                return Err(Mistake::new(wire.span(), "`schema` needs at least one key"));
            }
            profile.wire = wire.into_inner();
        }
        for (key, citation) in std::mem::take(&mut file.sources) {
            profile.citations.insert(key, Arc::new(citation));
        }
        let own = Arc::new(Citation { source: self.name.into(), ..Citation::default() });
        let sources = Sources { named: &profile.citations, own };
        if let Some(source) = &file.envelope_source {
            profile.envelope = sources.claim(Subject::Nothing, &format!("accepted: {source}"), source.span())?;
        }
        sources.read_claims(&mut file, &mut profile.claims)?;
        if let Some(given) = file.response.take() {
            if let Some(id) = given.get_ref().rules_of.as_ref().filter(|_| self.author == Author::User) {
                Target::named(id.get_ref()).map_err(|unknown| Mistake::new(id.span(), unknown))?;
            }
            let inherited = profile.response.as_deref().cloned().unwrap_or_default();
            profile.response = Some(Arc::new(sources.response(given, inherited)?));
        }
        if file.no_response {
            profile.response = None;
        }
        if self.author == Author::User
            && let Some(form) = file.errors.iter().find(|form| form.get_ref().regex().is_none())
        {
            return Err(Mistake::new(form.span(), "`pattern` is not a valid regular expression"));
        }
        // Errors stay with the profile that states them; `locate` tries an heir's rules when it is asked to.
        profile.errors = file.errors.into_iter().map(Spanned::into_inner).collect();
        Ok(profile)
    }

    fn check_version(self) -> Result<(), Mistake> {
        let version: Version = toml::from_str(self.text).map_err(Mistake::of_syntax)?;
        match version.format {
            None => Err(Mistake::new(0..0, format!("the profile must begin with `format = {FORMAT}`"))),
            Some(format) if *format.get_ref() == FORMAT => Ok(()),
            Some(other) => Err(Mistake::new(other.span(), format!("this release reads format {FORMAT}, not {other}"))),
        }
    }

    fn base(self, file: &File) -> Result<Profile, Mistake> {
        match &file.extends {
            Some(id) => match (self.find)(id.get_ref()) {
                Ok(base) => Ok(base.profile().clone()),
                Err(unknown) => Err(Mistake::new(id.span(), unknown)),
            },
            None if file.wire.is_some() => Ok(Profile::default()),
            None => Err(Mistake::new(file.format.span(), "a profile needs `extends` or a `[wire]` table")),
        }
    }

    /// The target's names, and its ties to other targets.
    fn read_listing(self, file: &File, profile: &mut Profile) -> Result<(), Mistake> {
        let id = file.id.get_ref();
        if id.is_empty() || id.contains([',', ':', ' ']) || id == "all" {
            return Err(Mistake::new(file.id.span(), "an id is one word, without `,` or `:`, and is not `all`"));
        }
        profile.id.clone_from(id);
        profile.title = file.title.clone().unwrap_or_else(|| id.clone());
        profile.about = file.about.clone().unwrap_or_default();
        profile.plain = file.plain;
        profile.relay = file.relay;
        profile.strict = file.strict.unwrap_or(profile.strict);
        profile.siblings = file.siblings.iter().map(ToString::to_string).collect();
        profile.warnings.clear();
        match self.author {
            Author::BuiltIn => profile.counterpart = None,
            Author::User => {
                profile.provider = "Your profiles".into();
                for other in file.siblings.iter().chain(&file.counterpart) {
                    if let Err(unknown) = (self.find)(other.get_ref()) {
                        profile.warnings.push(self.placed(Mistake::new(other.span(), unknown)).to_string());
                    }
                }
            }
        }
        if let Some(provider) = &file.provider {
            profile.provider.clone_from(provider);
        }
        if let Some(counterpart) = &file.counterpart {
            profile.counterpart = Some(counterpart.to_string());
        }
        Ok(())
    }
}

/// The one of `choices` whose name was typed.
fn chosen<T: Copy + Into<&'static str>>(
    choices: impl Iterator<Item = T> + Clone,
    typed: &str,
    span: Range<usize>,
    sort: &str,
) -> Result<T, Mistake> {
    choices.clone().find(|choice| (*choice).into() == typed).ok_or_else(|| {
        Mistake::new(span, format!("unknown {sort} `{typed}`{}", suggestion(typed, choices.map(Into::into))))
    })
}

/// What a claim can cite.
struct Sources<'s> {
    named: &'s BTreeMap<String, Arc<Citation>>,
    /// The file itself, for a claim that names no source.
    own: Arc<Citation>,
}

impl Sources<'_> {
    fn read_claims(&self, file: &mut File, claims: &mut Claims) -> Result<(), Mistake> {
        self.fill(&mut claims.keywords, &file.keywords, Keyword::written().iter(), Subject::Keyword, "keyword")?;
        self.fill(&mut claims.shapes, &file.shapes, Shapes::all().iter(), Subject::Shape, "shape")?;
        if let Some(given) = &file.output {
            let output = claims.output.get_or_insert_default();
            self.fill(&mut output.keywords, &given.keywords, Keyword::written().iter(), Subject::Keyword, "keyword")?;
            self.fill(&mut output.shapes, &given.shapes, Shapes::all().iter(), Subject::Shape, "shape")?;
        }
        let inherited = claims.formats.pop().unwrap_or_default().taken;
        let claim = claims.shapes[Shape::OtherFormat].clone();
        claims.formats = vec![FormatRule { taken: file.formats.take().unwrap_or(inherited), claim }];
        for (key, value) in &file.limits {
            let measure = chosen(EnumSet::<Measure>::all().iter(), key.get_ref(), key.span(), "limit")?;
            let values = value.get_ref().as_array().map_or(std::slice::from_ref(value.get_ref()), Vec::as_slice);
            claims.limits[measure] =
                values.iter().map(|one| self.limit(measure, one, value.span())).collect::<Result<_, _>>()?;
        }
        if let Some(given) = file.tool_names.take() {
            claims.tool_names = self.name_rules(Subject::ToolName, given)?;
        }
        if let Some(given) = file.namespace_names.take() {
            claims.namespace_names = self.name_rules(Subject::NamespaceName, given)?;
        }
        if let Some(given) = file.argument_names.take() {
            claims.argument_names = self.name_rules(Subject::ArgumentName, given)?;
        }
        Ok(())
    }

    fn response(&self, given: Spanned<Response>, mut form: ResponseForm) -> Result<ResponseForm, Mistake> {
        let (span, given) = (given.span(), given.into_inner());
        let backed_by =
            |source: &Spanned<String>| self.claim(Subject::Nothing, &format!("accepted: {source}"), source.span());
        if let Some(wire) = given.wire {
            form.wire = wire;
        }
        if let Some(cause) = form.fault() {
            return Err(Mistake::new(span, cause));
        }
        if let Some(source) = &given.source {
            form.envelope = backed_by(source)?;
        }
        form.is_always_strict = given.always_strict.unwrap_or(form.is_always_strict);
        form.rules_of = given.rules_of.map(Spanned::into_inner).or(form.rules_of);
        form.unseen = given.unseen.as_ref().map(backed_by).transpose()?.or(form.unseen);
        form.ordering = given.ordering.as_ref().map(backed_by).transpose()?.or(form.ordering);
        for (claim, text) in [(&mut form.with_tools, &given.with_tools), (&mut form.nameless, &given.nameless)] {
            if let Some(text) = text {
                *claim = self.claim(Subject::Nothing, text.get_ref(), text.span())?;
            }
        }
        if let Some(names) = given.names {
            form.names = self.name_rules(Subject::ToolName, names)?;
        }
        let mut own = Claims::default();
        self.fill(&mut own.keywords, &given.keywords, Keyword::written().iter(), Subject::Keyword, "keyword")?;
        self.fill(&mut own.shapes, &given.shapes, Shapes::all().iter(), Subject::Shape, "shape")?;
        form.differences.extend(own.each_mut().filter(|claim| claim.citation.is_some()).map(|claim| claim.clone()));
        Ok(form)
    }

    /// Reads `standing` or `standing: source`. `outside items` may follow the standing.
    fn claim(&self, subject: Subject, text: &str, span: Range<usize>) -> Result<Claim, Mistake> {
        let (standing, source) = match text.split_once(':') {
            Some((standing, source)) => (standing, Some(source.trim())),
            None => (text, None),
        };
        let outside_items = standing.trim_end().strip_suffix(" outside items");
        let standing = chosen(Standing::written(), outside_items.unwrap_or(standing).trim(), span.clone(), "standing")?;
        let citation = match source {
            None => &self.own,
            Some(key) => self.named.get(key).ok_or_else(|| {
                let hint = suggestion(key, self.named.keys().map(String::as_str));
                Mistake::new(span, format!("unknown source `{key}`{hint}"))
            })?,
        };
        let spares_items = outside_items.is_some();
        Ok(Claim { subject, standing, citation: Some(citation.clone()), spares_items, ..Claim::default() })
    }

    /// A key holds one or more names, or `*` for all those that this file does not name.
    fn fill<K: Enum + Copy + Into<&'static str>>(
        &self,
        slots: &mut EnumMap<K, Claim>,
        table: &Table<Spanned<String>>,
        all: impl Iterator<Item = K> + Clone,
        subject: fn(K) -> Subject,
        sort: &str,
    ) -> Result<(), Mistake> {
        if let Some(text) = table.get("*") {
            let claim = self.claim(Subject::Nothing, text.get_ref(), text.span())?;
            for key in all.clone() {
                slots[key] = claim.clone();
            }
        }
        for (names, text) in table.iter().filter(|(names, _)| names.get_ref() != "*") {
            let claim = self.claim(Subject::Nothing, text.get_ref(), text.span())?;
            for name in names.get_ref().split_whitespace() {
                slots[chosen(all.clone(), name, names.span(), sort)?] = claim.clone();
            }
        }
        for key in all {
            slots[key].subject = subject(key);
        }
        Ok(())
    }

    /// Reads `64`, or `"64 standing: source"`.
    fn limit(&self, measure: Measure, value: &toml::Value, span: Range<usize>) -> Result<Limit, Mistake> {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let (most, claim) = text.split_once(' ').unwrap_or((&text, "refused"));
        let Ok(most) = most.parse() else {
            return Err(Mistake::new(span, "a limit is a count, as in `64` or `\"64 at-risk\"`"));
        };
        Ok(Limit { most, claim: self.claim(Subject::Measure(measure), claim, span)? })
    }

    fn name_rules(&self, subject: Subject, given: Vec<Names>) -> Result<Vec<NameRule>, Mistake> {
        let characters = |ranges: Option<String>| ranges.as_deref().map_or(Characters::Any, Characters::from_ranges);
        let mut rules = Vec::new();
        for names in given {
            let claim = match &names.otherwise {
                Some(text) => self.claim(subject, text.get_ref(), text.span())?,
                None => self.claim(subject, "refused", 0..0)?,
            };
            rules.push(NameRule {
                prefix: String::new(),
                first: characters(names.first),
                all: characters(names.characters),
                most_characters: names.length.unwrap_or(usize::MAX),
                barred: names.barred,
                barred_characters: names.barred_characters.chars().collect(),
                covers_nested: names.nested,
                claim,
            });
        }
        Ok(rules)
    }
}
