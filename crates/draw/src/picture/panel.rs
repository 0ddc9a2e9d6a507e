//! A panel: its title, and under that its facts, dice, piles and code.

use ruleplay_core::scene::{Colour, Die, Fact, Gauge, Panel, Scene};

use super::canvas::{Canvas, Point, Rect, edge, fill};
use super::text::Text;
use super::{counts, piece};
use crate::flow::flow;
use crate::{theme, words};

const PADDING: f32 = 12.0;
const FACT: f32 = 26.0;
const DIE: f32 = 42.0;

/// Draws it with this width and at least this height, and returns the height that it needs.
pub fn draw(canvas: &mut Canvas, scene: &Scene, panel: &Panel, (width, height): Point) -> f32 {
    let is_felt = panel.seat.is_none() && !panel.piles.is_empty();
    let ground = if is_felt { canvas.theme.felt } else { canvas.theme.panel };
    let inner = Inner { scene, panel, ground, width: width - 2.0 * PADDING };
    canvas.thing(&panel.handle, (0.0, 0.0), |canvas| {
        let rect = Rect::new((0.0, 0.0), (width, height));
        let is_shown = !panel.is_bare() || panel.seat.is_some() || !panel.title.is_empty();
        if is_shown {
            canvas.rect(rect, 12.0, fill(ground));
        }
        let mover = panel.seat.filter(|&seat| scene.to_move == Some(seat));
        if panel.handle.is_offered() {
            canvas.rect(rect.grown(-1.5), 11.0, edge(canvas.theme.offer, 3.0));
        } else if let Some(seat) = mover {
            let colour = scene.players[seat].colour.legible_on(canvas.theme.background);
            canvas.rect(rect.grown(-1.0), 11.0, edge(colour, 2.0));
        }
        let used = canvas.at((PADDING, PADDING), |canvas| inner.draw(canvas));
        if used > 0.0 { (used + 2.0 * PADDING).ceil() } else { 0.0 }
    })
}

/// Draws one row of a panel, and returns its height.
type Row = fn(&Inner, &mut Canvas) -> f32;

/// What is inside a panel.
pub struct Inner<'a> {
    pub scene: &'a Scene,
    pub panel: &'a Panel,
    pub ground: Colour,
    pub width: f32,
}

impl Inner<'_> {
    fn draw(&self, canvas: &mut Canvas) -> f32 {
        let rows: [(&str, Row); 6] = [
            ("heading", |inner, canvas| inner.heading(canvas)),
            ("gauge", |inner, canvas| {
                inner.panel.gauge.as_ref().map_or(0.0, |it| inner.gauge(canvas, it))
            }),
            ("dice", |inner, canvas| inner.dice(canvas)),
            ("piles", |inner, canvas| inner.piles(canvas)),
            ("tape", |inner, canvas| inner.tape(canvas)),
            ("routines", |inner, canvas| inner.routines(canvas)),
        ];
        let mut bottom = 0.0;
        for (name, draw) in rows {
            let top = if bottom > 0.0 { bottom + 8.0 } else { 0.0 };
            let needed = canvas.at((0.0, top), |canvas| draw(self, canvas));
            // The piles keep their own room, and how they wrap follows from that.
            let part = format!("{name} {} {}", self.panel.handle.id, self.width);
            let height = if name == "piles" { needed } else { canvas.room(part, needed) };
            if height > 0.0 {
                bottom = top + height;
            }
        }
        bottom
    }

    /// Returns the width.
    fn title(&self, canvas: &mut Canvas) -> f32 {
        let (mut x, middle) = (0.0, FACT / 2.0);
        if let Some(seat) = self.panel.seat {
            piece::badge(canvas, self.scene, seat, (10.0, middle), 10.0);
            let name = words::seat_title(self.scene, seat);
            let name = Text::new(&name, 15.0, canvas.theme.text).bold().within(self.width - 28.0);
            x = 36.0 + canvas.write(name, (28.0, middle));
        }
        let title = Text::new(&self.panel.title, 14.0, canvas.theme.muted);
        x + canvas.write(title.within(self.width - x), (x, middle))
    }

    /// The title, and the facts after it.
    fn heading(&self, canvas: &mut Canvas) -> f32 {
        let (pill, most) = (theme::sunken(self.ground, 0.3), self.width - 20.0);
        let write = |canvas: &mut Canvas, fact: &Fact| {
            let name = words::spaced(&fact.name);
            let name = Text::new(&name, 13.0, canvas.theme.muted).within(most * 0.7);
            let name = canvas.write(name, (10.0, FACT / 2.0));
            let x = if fact.name.is_empty() { 0.0 } else { name + 6.0 };
            let counts = |canvas: &mut Canvas, are_named| {
                counts::draw(canvas, &fact.parts, (10.0 + x, FACT / 2.0), 19.0, are_named)
            };
            let fitting = [true, false]
                .into_iter()
                .find(|&it| x + counts(&mut canvas.measuring(), it) <= most);
            if let Some(are_named) = fitting.filter(|_| !fact.parts.is_empty()) {
                return ((x + counts(canvas, are_named) + 15.0).ceil(), FACT);
            }
            let colour = fact.colour.map_or(canvas.theme.text, |colour| colour.legible_on(pill));
            let text = Text::new(&fact.text, 15.0, colour).bold().within(most - x);
            ((x + canvas.write(text, (10.0 + x, FACT / 2.0)) + 20.0).ceil(), FACT)
        };
        let facts = &self.panel.facts;
        let sizes: Vec<_> = facts.iter().map(|fact| write(&mut canvas.measuring(), fact)).collect();
        // In a narrow panel a title has its own row, whatever follows it.
        let title = Some(self.title(canvas)).filter(|&width| width > 0.0);
        let title =
            title.map(|width| (if self.width < 240.0 { self.width } else { width + 4.0 }, FACT));
        let rows = flow(title.into_iter().chain(sizes.iter().copied()), self.width, (6.0, 6.0));
        let corners = rows.corners.into_iter().skip(title.iter().count());
        for ((fact, size), corner) in facts.iter().zip(sizes).zip(corners) {
            canvas.rect(Rect::new(corner, size), 8.0, fill(pill));
            canvas.at(corner, |canvas| write(canvas, fact));
        }
        rows.height
    }

    fn dice(&self, canvas: &mut Canvas) -> f32 {
        let rows = flow(self.panel.dice.iter().map(|_| (DIE, DIE + 17.0)), self.width, (8.0, 6.0));
        for (die, (x, y)) in self.panel.dice.iter().zip(rows.corners) {
            canvas.at((x + DIE / 2.0, y + DIE / 2.0), |canvas| self.die(canvas, die));
        }
        rows.height
    }

    fn die(&self, canvas: &mut Canvas, die: &Die) {
        canvas.rect(Rect::around((0.0, 0.0), (DIE, DIE)), 9.0, fill(theme::PAPER));
        if (1..=6).contains(&die.value) {
            let pairs = [(11.0, -11.0), (11.0, 11.0), (11.0, 0.0)].into_iter();
            let pairs = pairs.take(die.value as usize / 2).flat_map(|(x, y)| [(x, y), (-x, -y)]);
            for pip in pairs.chain((die.value % 2 == 1).then_some((0.0, 0.0))) {
                canvas.circle(pip, 4.0, fill(theme::INK));
            }
        } else {
            let value = die.value.to_string();
            let text = Text::new(&value, 21.0, theme::INK).bold().centred().within(DIE - 6.0);
            canvas.write(text, (0.0, 0.0));
        }
        let name = Text::new(&die.name, 11.0, canvas.theme.muted).centred().within(DIE + 6.0);
        canvas.write(name, (0.0, DIE / 2.0 + 11.0));
    }

    fn gauge(&self, canvas: &mut Canvas, gauge: &Gauge) -> f32 {
        let label = format!("{} {}", gauge.left, gauge.name);
        canvas.write(Text::new(&label, 14.0, canvas.theme.text).bold().within(92.0), (0.0, 9.0));
        let bar = Rect::new((98.0, 4.0), (self.width - 98.0, 10.0));
        canvas.rect(bar, 5.0, fill(theme::sunken(self.ground, 0.35)));
        let share = (gauge.left as f32 / gauge.full.max(1) as f32).min(1.0);
        let colour =
            self.panel.seat.map_or(canvas.theme.muted, |seat| self.scene.players[seat].colour);
        canvas.rect(Rect { width: bar.width * share, ..bar }, 5.0, fill(colour));
        18.0
    }
}
