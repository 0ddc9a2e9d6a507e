//! Reads the rules off the board, carries out their transforms, and refreshes marks and slots.

use super::state::{Piece, State};
use super::symbol::{KINDS, Rule, Word};
use crate::Direction;

impl State {
    /// Returns whether it changed anything, without which another reading would not either.
    pub(super) fn read_rules(&mut self) -> bool {
        let (mut codes, mut count) = ([0; Rule::MOST], 0);
        self.each_sentence(|rule, _| {
            if !codes[..count].contains(&rule.0) {
                codes[count] = rule.0;
                count += 1;
            }
        });
        let has_new_rules = codes[..count] != *self.rule_codes();
        if has_new_rules {
            self.set_rules(&codes[..count]);
        }
        let has_transformed = self.transform(&codes[..count]);
        let is_stale =
            has_new_rules || has_transformed || self.head.is_untidy || self.head.crowded_cells > 0;
        if is_stale {
            self.refresh();
        }
        is_stale
    }

    /// Each rule as it is spelt, with its three cells. An `is` counts even out of its slot.
    #[inline]
    pub(super) fn each_sentence(&self, mut visit: impl FnMut(Rule, [usize; 3])) {
        let word_in =
            |cell| self.slotted(cell).filter(|it| it.has(Piece::IS_WORD)).map(Piece::word);
        for is in self.pieces[..self.head.words.into()].iter().filter(|it| it.word() == Word::IS) {
            for step in [1, self.head.width.into()] {
                let cells = [is.cell() - step, is.cell(), is.cell() + step];
                if let Some(subject) = word_in(cells[0])
                    && let Some(complement) = word_in(cells[2])
                    && let Some(rule) = Rule::new(subject, complement)
                {
                    visit(rule, cells);
                }
            }
        }
    }

    /// Transforms chain in the order of the rules. `X is X` protects a kind only if it has had a
    /// thing, and is otherwise a transform like any other.
    fn transform(&mut self, codes: &[u16]) -> bool {
        let (seen, mut has_transformed) = (self.head.seen_kinds, false);
        for rule in codes.iter().map(|&code| Rule(code)).filter(|rule| rule.complement().is_noun())
        {
            let from = rule.subject();
            if self.kinds_that_are(from) & seen & from.bit() == 0 {
                for _ in self.kind_range(from) {
                    self.transform_first(from, rule.complement());
                    has_transformed = true;
                }
            }
        }
        has_transformed
    }

    fn transform_first(&mut self, from: Word, to: Word) {
        let (first, end) = (self.kind_range(from).start, self.kind_range(to).end);
        let id = self.kind_lists()[first];
        if from.0 <= to.0 {
            self.kind_lists_mut()[first..end].rotate_left(1);
            self.head.kind_starts[from.index() + 1..=to.index()].iter_mut().for_each(|it| *it -= 1);
        } else {
            self.kind_lists_mut()[end..=first].rotate_right(1);
            self.head.kind_starts[to.index() + 1..=from.index()].iter_mut().for_each(|it| *it += 1);
        }
        // Quirk: if the old thing is not in the roster, striking it takes the new one out again.
        if let Some(at) = self.roster().iter().position(|&other| other == id) {
            let length = self.roster().len();
            self.roster_mut()[at..length].rotate_left(1);
        }
        let thing = &mut self.pieces[usize::from(id)];
        *thing = Piece::new(thing.cell(), to, thing.0 & (Piece::IN_SLOT | Piece::IN_A_LIST));
        self.head.seen_kinds |= to.bit();
    }

    pub(super) fn refresh(&mut self) {
        self.mark_things();
        self.head.is_untidy = false;
        for at in 0..self.roster().len() {
            let id = usize::from(self.roster()[at]);
            // Quirk: a passive thing empties its cell's slot, whoever is in it.
            self.fill_slot(self.pieces[id].cell(), self.pieces[id].has(Piece::MARKS).then_some(id));
        }
        for id in 0..self.head.words.into() {
            self.fill_slot(self.pieces[id].cell(), Some(id));
        }
    }

    /// Quirk: only things in the roster lose their old marks.
    pub(super) fn mark_things(&mut self) {
        let [you, movers, push, solid] =
            [Word::YOU, Word::MOVE, Word::PUSH, Word::STOP].map(|it| self.kinds_that_are(it));
        let marks: [u32; KINDS] = std::array::from_fn(|kind| {
            let has = |kinds: u16, mark| if kinds >> kind & 1 == 1 { mark } else { 0 };
            has(you | movers | push, Piece::MOBILE) | has(solid, Piece::SOLID)
        });
        let things = self.things();
        for thing in &mut self.pieces[things] {
            if thing.has(Piece::IN_ROSTER) {
                thing.0 &= !Piece::MARKS;
            }
            if thing.has(Piece::IN_KIND_LIST) {
                thing.0 |= marks[thing.word().index()];
                if movers & thing.word().bit() != 0 && thing.facing().is_none() {
                    thing.face(Direction::Right);
                }
            }
        }
    }
}
