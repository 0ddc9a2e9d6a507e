//! The first pages: how to play, the list of parts, and how to print.

use ruleplay_core::scene::{Kit, KitCard};

use super::paper::{GREY, MM, Page, Style};
use crate::picture::canvas::{Canvas, edge};
use crate::picture::text::Text;
use crate::{theme, words};

const MARGIN: f32 = 20.0 * MM;
const RULER: f32 = 50.0 * MM;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Title,
    Heading,
    Text,
    Ruler,
}

impl Kind {
    /// Its size, and the space above it.
    fn measures(self) -> (f32, f32) {
        match self {
            Kind::Title => (26.0, 0.0),
            Kind::Heading => (14.0, 16.0),
            Kind::Text | Kind::Ruler => (10.0, 6.0),
        }
    }

    fn style(self, text: &str, width: f32) -> Text<'_> {
        let text = Text::new(text, self.measures().0, theme::INK).within(width);
        if matches!(self, Kind::Title | Kind::Heading) { text.bold() } else { text }
    }
}

pub fn pages(
    canvas: &mut Canvas,
    kit: &Kit,
    retired: Option<&[KitCard]>,
    style: Style,
) -> Vec<Page<'static>> {
    let (width, height) = style.paper.size();
    let (width, mut y, mut pages) = (width - 2.0 * MARGIN, MARGIN, vec![Vec::new()]);
    for (kind, text) in paragraphs(kit, retired, style) {
        let (size, space) = kind.measures();
        y += space;
        for line in kind.style(&text, width).broken(canvas.fonts) {
            if y + size * if kind == Kind::Heading { 4.0 } else { 1.0 } > height - MARGIN {
                pages.push(Vec::new());
                y = MARGIN;
            }
            pages.last_mut().expect("there is one").push((kind, line, y + size / 2.0));
            y += size * 1.35;
        }
    }
    let page = |lines: Vec<(Kind, String, f32)>| -> Page {
        Box::new(move |canvas| {
            for (kind, line, y) in &lines {
                let end = MARGIN + 8.0 + canvas.write(kind.style(line, width), (MARGIN, *y));
                if *kind == Kind::Ruler {
                    canvas.path(
                        format_args!("M{end} {}v6m0 -3h{RULER}m0 -3v6", y - 3.0),
                        edge(GREY, 0.6),
                    );
                }
            }
        })
    };
    pages.into_iter().map(page).collect()
}

fn paragraphs(kit: &Kit, retired: Option<&[KitCard]>, style: Style) -> Vec<(Kind, String)> {
    let mut all = vec![(Kind::Title, kit.scene.title.clone()), (Kind::Text, kit.audience.clone())];
    let mut section = |heading: &str, texts: Vec<String>| {
        all.extend((!texts.is_empty()).then(|| (Kind::Heading, heading.to_owned())));
        all.extend(texts.into_iter().map(|it| (Kind::Text, it)));
    };
    section("How to play", kit.about.clone());
    section("Take out", decks(retired.unwrap_or_default()));
    let boards =
        kit.scene.boards.iter().map(|it| if it.title.is_empty() { "the board" } else { &it.title });
    let tokens = kit.tokens.iter().map(|it| counted(it.copies, &it.title));
    let dice = kit.dice.iter().map(|(name, faces)| {
        format!("The die {name}, with the faces {}.", words::texts(faces, ", "))
    });
    let parts = [listed("Boards", boards.map(str::to_owned)), listed("Tokens", tokens)];
    let parts = decks(&kit.cards).into_iter().chain(parts.into_iter().flatten());
    section(if retired.is_some() { "Put in" } else { "Parts" }, parts.collect());
    let tallies = kit
        .tallies
        .iter()
        .filter_map(|(whose, facts)| listed(whose, facts.iter().map(words::named)));
    section("Bring dice, counters or a pencil for these", dice.chain(tallies).collect());
    let sides = match style.has_backs && !kit.cards.is_empty() {
        true => "on both sides, turning on the long edge",
        false => "on one side",
    };
    section("Printing", vec![format!("Print at actual size (100%), {sides}.")]);
    all.push((Kind::Ruler, "This line must be 50 mm long:".to_owned()));
    all
}

fn counted(copies: usize, title: &str) -> String {
    if copies == 1 { title.to_owned() } else { format!("{title} ×{copies}") }
}

fn listed(label: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<_> = items.collect();
    (!items.is_empty()).then(|| format!("{label}: {}.", items.join(", ")))
}

fn decks(cards: &[KitCard]) -> Vec<String> {
    let deck = |cards: &[KitCard]| {
        let count: usize = cards.iter().map(|it| it.copies).sum();
        let label =
            format!("{count} {} for {}", if count == 1 { "card" } else { "cards" }, cards[0].deck);
        listed(&label, cards.iter().map(|it| counted(it.copies, &it.title)))
    };
    cards.chunk_by(|a, b| a.deck == b.deck).filter_map(deck).collect()
}
