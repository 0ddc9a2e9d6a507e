//! Finds where to pause a move, so that nothing is undone before the viewer has seen it.
//!
//! It goes by the viewer's own log, and by values only while they have [`Foresight`].

use foldhash::HashMap;
use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::interpret::{Read, TraceEvent};
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Action, BlockId, Exposure, Instruction, PlaceId, Slot, limits};
use ruleplay_core::Viewer;

use super::foresight::Foresight;
use crate::sight::knowledge::Sight;
use crate::sight::lines::What;
use crate::sight::recorder::Observer;
use crate::sight::shown::Shown;
use crate::sight::watching::Watching;

/// A longer move is shown no further.
const MOST_PAUSES: usize = 12;

/// Counts the instructions that a move has begun, from 1.
pub(super) type Tick = usize;

/// What the viewer has yet to see.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum News {
    /// A message, something revealed, or a player who is out.
    Words,
    /// Into this place.
    Roll(Option<PlaceId>),
    Card(usize),
    Token(u32),
    Rise(Slot),
    Fall(Slot),
}

/// Several actions that clear things away alike are one to the eye.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sweep {
    Into(usize),
    OffTheBoard,
}

pub(super) struct Pauses<'a> {
    watching: &'a Watching,
    viewer: Viewer,
    /// The position before the move.
    before: &'a Memory,
    foresight: Foresight<'a>,
    now: Tick,
    at: (BlockId, usize),
    block_start: Tick,
    /// How much of the log has been looked at.
    logged: usize,
    news: HashMap<News, Tick>,
    numbers: HashMap<Slot, i32>,
    sweep: Option<(Sweep, Tick)>,
    /// Each is just before that instruction.
    pub found: Vec<Tick>,
    /// The last at which the viewer had foresight, if they lost it.
    pub foreseen_until: Option<Tick>,
    /// By an entry of the log: the token that it is about.
    pub tokens: HashMap<usize, u32>,
    pub starts_a_turn: bool,
    /// Anyone came to see a card or a secret.
    pub uncovers: bool,
}

impl<'a> Pauses<'a> {
    pub fn new(
        watching: &'a Watching,
        viewer: Viewer,
        before: &'a Memory,
        chosen: Option<Slot>,
    ) -> Self {
        let foresight = Foresight::new(watching, viewer, chosen);
        // A secret may have decided which question was asked.
        if watching.flow.hides_draws()
            && !watching.flow.is_evident(before.block())
            && viewer != Viewer::Seat(before.mover(&watching.rules))
        {
            foresight.lose();
        }
        let (news, numbers, found, tokens) = Default::default();
        Pauses {
            watching,
            viewer,
            before,
            foresight,
            now: 0,
            at: (0, 0),
            block_start: 0,
            logged: 0,
            news,
            numbers,
            sweep: None,
            found,
            foreseen_until: None,
            tokens,
            starts_a_turn: false,
            uncovers: false,
        }
    }

    pub fn has_foresight(&self) -> bool {
        !self.foresight.is_lost()
    }

    /// Pauses at `wanted` for the latest news that passes, or else now if that came later.
    fn pause_for(&mut self, wanted: Tick, passes: impl Fn(News) -> bool) {
        let latest = self.news.iter().filter(|it| passes(*it.0)).map(|it| *it.1).max();
        if let Some(latest) = latest.filter(|_| self.found.len() < MOST_PAUSES) {
            let at = if wanted > latest { wanted } else { self.now };
            self.found.push(at);
            self.news.retain(|_, &mut since| since >= at);
        }
    }

    /// Returns when it began.
    fn sweep(&mut self, sweep: Sweep) -> Tick {
        let going_on = self.sweep.filter(|it| it.0 == sweep);
        self.sweep.insert(going_on.unwrap_or((sweep, self.now))).1
    }

    fn read_log(&mut self, sight: &Sight) {
        let entries = &sight.log[std::mem::replace(&mut self.logged, sight.log.len())..];
        for entry in entries {
            let is_revealed =
                matches!(entry.what, What::RevealedCards { .. } | What::RevealedSecrets);
            self.uncovers |= is_revealed;
            if !entry.audience.includes(self.viewer) {
                continue;
            }
            let is_hidden = entry.value.to(self.viewer) == Shown::Hidden;
            match entry.what {
                What::Chose { .. } if is_hidden => self.foresight.lose(),
                What::Rolled { into, .. } => self.rolled(into.map(|it| it as PlaceId), is_hidden),
                What::Said(_)
                | What::Out { .. }
                | What::RevealedCards { .. }
                | What::RevealedSecrets => {
                    self.news.insert(News::Words, self.now);
                    self.sweep = None;
                }
                _ => {}
            }
        }
    }

    fn rolled(&mut self, into: Option<PlaceId>, is_hidden: bool) {
        let into = into.filter(|_| !is_hidden);
        self.pause_for(self.now, |it| {
            it == News::Words || (into.is_some() && it == News::Roll(into))
        });
        match is_hidden {
            true => self.foresight.lose(),
            false => _ = self.news.insert(News::Roll(into), self.now),
        }
    }

    fn move_cards(&mut self, cards: &[usize], [from, to]: [usize; 2], memory: &Memory) {
        if cards.is_empty() {
            return;
        }
        let [saw, sees] = [from, to].map(|it| self.watching.rules.audience_of_deck(memory, it));
        self.uncovers |= saw.and(sees) != saw;
        let (start, viewer) = (self.sweep(Sweep::Into(to)), self.viewer);
        self.pause_for(start, |news| match news {
            News::Card(card) => saw.includes(viewer) && cards.contains(&card),
            _ => news == News::Words,
        });
        for &card in cards {
            self.news.remove(&News::Card(card));
            // What comes into one's own hand is seen there when it matters.
            if sees == Audience::EVERYONE {
                self.news.insert(News::Card(card), self.now);
            }
        }
    }

    /// `id` is the token, unless it is a new one.
    fn move_token(&mut self, id: Option<u32>, is_destroyed: bool) {
        let start = if is_destroyed { self.sweep(Sweep::OffTheBoard) } else { self.now };
        self.sweep = self.sweep.filter(|_| is_destroyed);
        self.pause_for(start, |news| match news {
            News::Token(token) => Some(token) == id,
            News::Roll(_) => is_destroyed,
            _ => news == News::Words,
        });
    }

    /// A number of a player or a field that turns back would hide what it had been.
    fn assigned(&mut self, slot: Slot, memory: &Memory) {
        let rules = &*self.watching.rules;
        let class = rules.program.places[slot.place].class;
        if !matches!(class, Some(Class::Player | Class::Field))
            || rules.exposure(memory, slot) != Exposure::Open
            || !self.has_foresight()
        {
            return;
        }
        let number = |memory: &Memory| memory.load(rules, slot.place, slot.index).as_number();
        let Some(new) = number(memory) else { return };
        let old = self.numbers.insert(slot, new).or_else(|| number(self.before));
        let (news, opposite) = match old {
            Some(old) if old < new => (News::Rise(slot), News::Fall(slot)),
            Some(old) if old > new => (News::Fall(slot), News::Rise(slot)),
            _ => return,
        };
        self.pause_for(self.block_start, |it| it == opposite);
        self.news.insert(news, self.now);
    }

    fn note_foresight(&mut self) {
        if self.foresight.is_lost() {
            self.foreseen_until.get_or_insert(self.now);
        }
    }
}

impl Observer for Pauses<'_> {
    fn reach(&mut self, at: (BlockId, usize), (_, sight): (&Memory, &Sight)) {
        self.read_log(sight);
        self.note_foresight();
        (self.now, self.at) = (self.now + 1, at);
        if at.1 == 0 {
            self.block_start = self.now;
            self.starts_a_turn |= at.0 == self.watching.rules.script.turn_start;
        }
    }

    fn trace(&mut self, event: TraceEvent, (memory, sight): (&Memory, &Sight)) {
        let rules = &*self.watching.rules;
        if sight.log.len() >= limits::EVENTS {
            return self.foresight.lose();
        }
        self.foresight.note(event, memory);
        let token = |slot| sight.tokens.of(rules, memory, slot);
        let id = match event {
            TraceEvent::Spawns { .. } => {
                self.move_token(None, false);
                sight.tokens.next()
            }
            TraceEvent::MovesToken { slot, .. } | TraceEvent::Destroys { slot } => {
                self.move_token(Some(token(slot)), matches!(event, TraceEvent::Destroys { .. }));
                token(slot)
            }
            TraceEvent::Changes { slot, .. } => token(slot),
            TraceEvent::MovesCard { card, deck } => {
                return self.move_cards(&[card], [memory.deck_of(rules, card), deck], memory);
            }
            TraceEvent::Deals { count, from, to } => {
                let cards: Vec<_> = memory.dealt(rules, count, from, to).collect();
                return self.move_cards(&cards, [from, to], memory);
            }
            TraceEvent::Shuffles { .. } => return self.pause_for(self.now, |it| it == News::Words),
            TraceEvent::Assigned(slot) => return self.assigned(slot, memory),
            _ => return,
        };
        self.tokens.insert(sight.log.len(), id);
        self.news.insert(News::Token(id), self.now);
    }

    fn follows_reads(&self) -> bool {
        self.foresight.is_at_stake()
    }

    fn read(&self, read: Read, now: (&Memory, &Sight)) {
        let block = &self.watching.rules.program.blocks[self.at.0];
        let moves_a_card = matches!(
            block.instructions.get(self.at.1),
            Some(Instruction::Perform { action: Action::MoveCard, .. })
        );
        self.foresight.read(read, now, moves_a_card);
    }
}
