//! The report as one page that stands alone: no script, and nothing to fetch.

mod blocks;
mod cards;
mod course;
mod listing;
mod outcomes;
mod parts;
mod sweep;

use askama::Template;
use ruleplay_core::mark::marked_html;
use ruleplay_core::printable;

use super::{Finding, Report};
use crate::words::{counted, listed};
use crate::{SweepRow, settings_in_words};
use blocks::{Block, Section};

const MOST_CHANGES: usize = 5;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    name: &'a str,
    summary: String,
    /// Each with the text of its line.
    changes: Vec<(&'a Finding, &'a str)>,
    /// The rest.
    findings: Vec<&'a Finding>,
    has_listing: bool,
    sections: Vec<Section>,
}

impl Report {
    /// `sweep` may be empty.
    pub fn page(&self, sweep: &[SweepRow]) -> String {
        let studies = &self.studies;
        let sections = [
            ("problems", "Where it breaks", outcomes::problems(studies)),
            ("sweep", "Settings", sweep::blocks(sweep)),
            ("choices", "Cards and choices", cards::strengths(studies)),
            ("strategies", "Pairs and plans", cards::strategies(studies)),
            ("wins", "Who wins", outcomes::wins(studies)),
            ("resources", "Scores and resources", course::blocks(studies)),
            ("length", "Length and choice", outcomes::length(studies)),
            ("skill", "Skill against luck", outcomes::skill(studies)),
            ("lead", "The lead", outcomes::leads(studies)),
            ("fields", "Fields", parts::fields(studies)),
            ("rules", "The rules", listing::blocks(studies)),
        ];
        let sections = sections.into_iter().filter(|(.., blocks)| !blocks.is_empty());
        let sections: Vec<_> =
            sections.map(|(id, title, blocks)| Section { id, title, blocks }).collect();
        let text = studies.subject.source.as_ref().map_or("", |it| it.text());
        let line = |it: &Finding| text.lines().nth(it.line? as usize - 1);
        let changes =
            Vec::from_iter(self.findings.iter().filter(|it| it.is_flaw()).take(MOST_CHANGES));
        let page = Page {
            name: &self.studies.subject.facts.name,
            summary: self.summary(),
            findings: self.findings.iter().filter(|it| !changes.contains(it)).collect(),
            changes: changes.iter().map(|&it| (it, line(it).unwrap_or_default().trim())).collect(),
            has_listing: sections.iter().any(|section| section.id == "rules"),
            sections,
        };
        // Characters that turn the direction of writing would rearrange the page's own text.
        marked_html(&printable(&page.render().expect("writing to a string cannot fail")))
    }

    fn summary(&self) -> String {
        let subject = &self.studies.subject;
        let seats = match &subject.test.bots[..] {
            [only] => counted(subject.seats.len() as u64, &format!("{} player", only.bot)),
            _ => listed(&subject.seats.iter().map(ToString::to_string).collect::<Vec<_>>()),
        };
        let parts = [
            counted(subject.test.games, "game"),
            seats + if subject.plan.rotate { ", rotated" } else { "" },
            settings_in_words(&subject.settings),
            format!("seed {}", subject.plan.seed),
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
    }
}
