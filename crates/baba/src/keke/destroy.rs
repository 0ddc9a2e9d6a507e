//! Killing, sinking and melting. Both parties always vanish.

use super::state::{Piece, State};
use super::symbol::Word;

impl State {
    #[inline]
    pub(super) fn destroy(&mut self) {
        let [you, kill, sink, hot, melt] =
            [Word::YOU, Word::KILL, Word::SINK, Word::HOT, Word::MELT]
                .map(|it| self.kinds_that_are(it));
        if kill | sink | hot == 0 {
            return;
        }
        let is_swamped = |goop: Piece| self.is_crowded(goop.cell());
        if self.do_meet(you, kill | sink)
            || self.do_meet(melt, hot)
            || (self.head.crowded_cells > 0 && self.things_among(sink).any(is_swamped))
        {
            self.run_rounds();
        }
    }

    #[inline(never)]
    fn run_rounds(&mut self) {
        let mut pairs = std::mem::take(&mut self.pairs);
        // Quirk: what sinks in the second round is listed before the first, which may destroy it.
        // Each is kept with its cell, ahead of the pairs.
        let with_cell = |id: u16| [id, self.pieces[usize::from(id)].cell() as u16];
        pairs.clear();
        pairs.extend(self.group(&[Word::SINK]).map(with_cell));
        let sinks = pairs.len();

        for you in self.group(&[Word::YOU]) {
            pairs.extend(self.met(you, self.group(&[Word::KILL, Word::SINK])));
        }
        self.strike_pairs(&pairs[sinks..]);
        pairs.truncate(sinks);

        for &thing in self.roster() {
            let cell = self.pieces[usize::from(thing)].cell() as u16;
            for at in 0..sinks {
                if pairs[at][1] == cell && pairs[at][0] != thing {
                    pairs.push([thing, pairs[at][0]]);
                }
            }
        }
        self.strike_pairs(&pairs[sinks..]);
        pairs.clear();

        for hot in self.group(&[Word::HOT]) {
            pairs.extend(self.met(hot, self.group(&[Word::MELT])));
        }
        self.strike_pairs(&pairs);
        self.pairs = pairs;
    }

    /// The things that have any of these properties, in the order of the rules, with repeats.
    fn group(&self, properties: &[Word]) -> impl Iterator<Item = u16> {
        let rules = self.rules().filter(|rule| properties.contains(&rule.complement()));
        rules.flat_map(|rule| self.kind_lists()[self.kind_range(rule.subject())].iter().copied())
    }

    fn met(&self, one: u16, others: impl Iterator<Item = u16>) -> impl Iterator<Item = [u16; 2]> {
        let cell = |id: u16| self.pieces[usize::from(id)].cell();
        others.filter(move |&other| cell(other) == cell(one)).map(move |other| [one, other])
    }

    /// Quirk: a thing is struck once for each pair that it is in, even when it is gone already.
    fn strike_pairs(&mut self, pairs: &[[u16; 2]]) {
        for pair in pairs {
            pair.iter().for_each(|&id| self.strike_from_roster(id));
            pair.iter().for_each(|&id| self.strike_from_kind_list(id));
            self.fill_slot(self.pieces[usize::from(pair[0])].cell(), None);
        }
        if !pairs.is_empty() {
            self.head.was_quiet = false;
            self.refresh();
        }
    }

    fn strike_from_roster(&mut self, id: u16) {
        let Some(at) = place_to_strike(self.roster(), id) else { return };
        let (struck, length) = (self.roster()[at], self.roster().len());
        self.roster_mut().copy_within(at + 1..length, at);
        self.head.roster_length -= 1;
        self.unlist(struck, Piece::IN_ROSTER);
    }

    fn strike_from_kind_list(&mut self, id: u16) {
        let kind = self.pieces[usize::from(id)].word();
        let (list, length) = (self.kind_range(kind), self.kind_lists().len());
        let Some(at) = place_to_strike(&self.kind_lists()[list.clone()], id) else { return };
        let (at, struck) = (list.start + at, self.kind_lists()[list.start + at]);
        self.kind_lists_mut().copy_within(at + 1..length, at);
        self.head.kind_starts[kind.index() + 1..].iter_mut().for_each(|start| *start -= 1);
        self.unlist(struck, Piece::IN_KIND_LIST);
    }

    fn unlist(&mut self, id: u16, list: u32) {
        let thing = &mut self.pieces[usize::from(id)];
        thing.0 &= !list;
        if !thing.has(Piece::IN_A_LIST) {
            let cell = thing.cell();
            self.leave_crowd(cell);
        }
    }
}

/// Quirk: striking a thing that is not in the list deletes the list's last entry.
fn place_to_strike(list: &[u16], id: u16) -> Option<usize> {
    list.iter().position(|&other| other == id).or(list.len().checked_sub(1))
}
