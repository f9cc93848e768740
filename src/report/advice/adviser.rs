//! Works advice out, and keeps what findings have in common. A report asks the same of every target and of many tools.

use rustc_hash::FxHashMap;

use super::pieces::{BOOK, Lines, Piece};
use super::site::{Part, Site};
use super::traits::{Fact, Trait};
use super::trial::{Sample, Trials};
use super::{Advice, Change, Language, Meaning, edit, maker, ways_round};
use crate::convert::{Conversion, Finding};
use crate::json::{Keyword, Origin};
use crate::load::Tool;
use crate::target::Subject;
use crate::text::clipped;

/// Lines are written for about 70 columns. Only the user's own long names and types pass this.
const LONGEST_LINE: usize = 90;

/// Gives advice on the tools of one report. It is fastest when asked tool by tool.
#[derive(Default)]
pub(crate) struct Adviser {
    trials: Trials,
    latest: Option<Advised>,
}

/// What is known of the tool that was asked about last.
struct Advised {
    tool: Tool,
    language: Language,
    /// Without the notes, which name the target.
    advice: FxHashMap<Wording, Option<Advice>>,
}

/// All that decides the words of advice on one tool.
#[derive(PartialEq, Eq, Hash)]
struct Wording {
    piece: &'static str,
    at: Origin,
    part: Part,
    subject: Subject,
    closes_objects: bool,
}

impl Adviser {
    /// As [`Advice::for_finding`].
    pub fn advise(&mut self, conversion: &Conversion, finding: &Finding) -> Option<Advice> {
        let tool = conversion.tool();
        self.latest.take_if(|latest| !latest.tool.is(tool));
        let advised = self.latest.get_or_insert_with(|| Advised {
            tool: tool.clone(),
            language: maker::language(conversion),
            advice: FxHashMap::default(),
        });
        let site = Site::of(conversion, finding, advised.language)?;
        let piece = piece_for(&site, &mut self.trials)?;
        let wording = Wording {
            piece: &piece.id,
            at: finding.origin,
            part: site.part,
            subject: site.note.claim.subject,
            closes_objects: site.closes_objects(),
        };
        let advice = advised.advice.entry(wording).or_insert_with(|| worded(&site, piece)).clone()?;
        Some(Advice { note: ways_round::note(&site, piece, &mut self.trials), ..advice })
    }
}

/// The first piece that is about this finding, has all that its sentence needs, and leads to nothing that fails.
pub(super) fn piece_for(site: &Site<'_>, trials: &mut Trials) -> Option<&'static Piece> {
    let has = |wanted: &Trait| site.has(wanted);
    if BOOK.exemptions.iter().any(|exemption| exemption.on.holds(has)) {
        return None;
    }
    let (conversion, filler) = (site.conversion, site.briefly(Language::Json));
    let mut takes = |argument| trials.takes(conversion, conversion.target(), Sample::Argument(argument));
    let piece = BOOK.pieces.iter().find(|&piece| {
        piece.on.holds(has)
            && filler.fill(&piece.say).is_some()
            && filler.fill(&piece.needs).is_some()
            && piece.leads_to.as_deref().is_none_or(&mut takes)
            && !piece.unless_it_takes.as_deref().is_some_and(&mut takes)
    })?;
    // Under these, a schema that takes more makes the tool take less, so the piece would say the opposite of the truth.
    let is_reversed = piece.meaning != Meaning::Kept && site.is_under(Keyword::Not | Keyword::If);
    (!is_reversed).then_some(piece)
}

/// The piece with the user's own names and values, but without its note.
fn worded(site: &Site<'_>, piece: &'static Piece) -> Option<Advice> {
    let mut changes: Vec<_> = Language::ALL.into_iter().filter_map(|language| change(site, piece, language)).collect();
    // Where the user's own library cannot make such a schema, JSON is nearer to it than another library is.
    let has_own = changes.iter().any(|change| change.language == site.language);
    let first = if has_own { site.language } else { Language::Json };
    changes.sort_by_key(|change| change.language != first);
    let is_response = site.is(Fact::Response);
    let for_role = |text: &String| if is_response { BOOK.for_response(text) } else { text.clone() };
    Some(Advice {
        id: &piece.id,
        sentence: site.briefly(Language::Json).fill(&for_role(&piece.say))?,
        changes,
        meaning: piece.meaning,
        consequence: piece.then_in.get(&site.language).or(piece.then.as_ref()).map(for_role),
        note: None,
    })
}

fn change(site: &Site<'_>, piece: &Piece, language: Language) -> Option<Change> {
    let filler = site.briefly(language);
    let lines = match language {
        Language::Pydantic => &piece.pydantic,
        Language::Zod => &piece.zod,
        Language::Json => &piece.json,
    };
    let patch = piece.edit.as_ref().filter(|_| language == Language::Json);
    let Lines { before, after } = patch.and_then(|patch| edit::lines(filler, patch)).or_else(|| {
        let lines = lines.as_ref()?;
        Some(Lines { before: filler.fill(&lines.before)?, after: filler.fill(&lines.after)? })
    })?;
    let fitted = |line: &str| clipped(line, LONGEST_LINE).into_owned();
    Some(Change { language, before: fitted(&before), after: fitted(&after) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::convert::Converter;
    use crate::load::Catalog;
    use crate::target::Targets;

    #[test]
    fn advice_does_not_depend_on_what_was_asked_before() {
        let inputs = [
            include_str!("../../../samples/tour.json"),
            include_str!("../../../tests/servers/tracker.json"),
            include_str!("../../../tests/servers/calendar.json"),
        ];
        let catalog: Catalog = inputs.iter().map(|text| Catalog::from_bytes("in", text.as_bytes()).unwrap()).collect();
        let targets = [Targets::default().all(), Targets::default().routes()].concat();
        let converters: Vec<_> = targets.iter().map(|target| Converter::new(&catalog, target)).collect();
        let mut adviser = Adviser::default();
        let mut advised = 0;
        for index in 0..catalog.tools().len() {
            for conversion in converters.iter().filter_map(|converter| converter.convert(index)) {
                for finding in conversion.findings() {
                    let afresh = Advice::for_finding(&conversion, &finding);
                    assert_eq!(adviser.advise(&conversion, &finding), afresh, "{}", finding.message);
                    advised += usize::from(afresh.is_some());
                }
            }
        }
        assert!(advised > 500, "{advised}");
    }
}
