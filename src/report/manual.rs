//! The pages of the manual that are generated from the rules and the profiles.

use super::Explanation;
use crate::convert::Rule;
use crate::json::Keyword;
use crate::target::{Basis, Citation, Measure, Profile, Shape, Standing, Target, Targets};

const GENERATED: &str = "<!-- Generated. To refresh: UPDATE_DOCS=1 cargo test --test docs -->";

/// Every rule with its explanation.
pub fn rules_page() -> String {
    let sections: String =
        Rule::ALL.iter().map(|rule| format!("\n## {}\n\n{}", rule.id, Explanation::of(rule).text())).collect();
    format!(
        "{GENERATED}\n\n# Rules\n\nEvery finding names one of these. `toolprism explain RULE` prints the same text.\n{sections}"
    )
}

/// Keywords, shapes and limits by targets, with evidence and dates.
pub fn targets_page() -> String {
    let all = Targets::default().all();
    let mut page = format!(
        "{GENERATED}\n\n# Targets\n\nNo provider was contacted for this page. A cell gives the [standing](profiles.md#standings) and links to its \
         source, with `D` for documented, `R` for reported and `U` for unverified. An empty cell means that no objection is known.\n\n\
         | Target | Stands for |\n|---|---|\n"
    );
    page.extend(all.iter().map(|target| format!("| `{}` | {} |\n", target.id(), target.about())));
    let mut providers: Vec<_> = Vec::new();
    all.iter()
        .for_each(|target| providers.extend((!providers.contains(&target.provider())).then_some(target.provider())));
    let mut sources = Vec::new();
    for provider in providers {
        let targets: Vec<_> = all.iter().filter(|target| target.provider() == provider).collect();
        page += &format!(
            "\n## {provider}\n\n| | {} |\n|---|{}\n",
            targets.iter().map(|target| target.id()).collect::<Vec<_>>().join(" | "),
            "---|".repeat(targets.len())
        );
        let keywords = Keyword::KNOWN.iter().chain(&[Keyword::Unknown]).map(|&keyword| {
            (keyword.name(), cells(&targets, |profile| claim(profile.keyword(keyword), "", &mut sources)))
        });
        let mut rows: Vec<_> = keywords.collect();
        rows.extend(
            Shape::ALL
                .iter()
                .map(|&shape| (shape.name(), cells(&targets, |profile| claim(profile.shape(shape), "", &mut sources)))),
        );
        for &measure in Measure::ALL {
            let limits = |profile: &Profile| {
                profile
                    .limits(measure)
                    .iter()
                    .map(|limit| claim(&limit.basis, &format!("over {}: ", limit.most), &mut sources))
                    .collect::<Vec<_>>()
                    .join("; ")
            };
            rows.push((measure.name(), cells(&targets, limits)));
        }
        // Rows that say the same are joined.
        let mut joined: Vec<(Vec<String>, Vec<String>)> = Vec::new();
        for (name, cells) in rows.into_iter().filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())) {
            match joined.iter_mut().find(|(_, known)| *known == cells) {
                Some((names, _)) => names.push(format!("`{name}`")),
                None => joined.push((vec![format!("`{name}`")], cells)),
            }
        }
        page.extend(joined.iter().map(|(names, cells)| format!("| {} | {} |\n", names.join(" "), cells.join(" | "))));
    }
    page += "\n## Shapes\n\n| Name | Means |\n|---|---|\n";
    page.extend(Shape::ALL.iter().map(|shape| format!("| `{}` | {} |\n", shape.name(), shape.about())));
    page += "\n## Limits\n\n| Name | Counts | In |\n|---|---|---|\n";
    let scope = |measure| if Measure::OF_REQUEST.contains(measure) { "a request" } else { "a tool" };
    page.extend(
        Measure::ALL
            .iter()
            .map(|measure| format!("| `{}` | N {} | {} |\n", measure.name(), measure.about(), scope(measure))),
    );
    page += "\n## Sources\n\nThe date is that of the report, or else the month as of which the claim holds.\n\n";
    page.extend(sources.iter().enumerate().map(|(number, Citation { evidence, source, date })| {
        format!("{}. {source} ({evidence}, {date})\n", number + 1)
    }));
    page
}

fn cells(targets: &[&Target], mut cell: impl FnMut(&Profile) -> String) -> Vec<String> {
    targets.iter().map(|target| cell(target.profile())).collect()
}

fn claim(basis: &Basis, prefix: &str, sources: &mut Vec<Citation>) -> String {
    let Some(citation) = basis.citation.as_deref().filter(|_| basis.standing != Standing::Accepted) else {
        return String::new();
    };
    let number = sources.iter().position(|known| known == citation).unwrap_or_else(|| {
        sources.push(citation.clone());
        sources.len() - 1
    });
    format!(
        "{prefix}{} [{}{}](#sources)",
        basis.standing.name(),
        citation.evidence.to_string()[..1].to_uppercase(),
        number + 1
    )
}
