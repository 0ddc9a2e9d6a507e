//! Follows an engine through one move, and notes what each viewer learns.

mod cues;
mod labelling;
mod observed;
mod pieces;
mod values;

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::interpret::{Read, TraceEvent, Tracer};
use ruleplay_bgl_ir::state::{Memory, Phase, State};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Action, BlockId, Cue, Exit, Instruction, Rules, limits};
use ruleplay_core::{Dice, Move, Rng};

use super::deduce::Opening;
use super::draws::Draws;
use super::events::LogEntry;
use super::flow::Flow;
use super::knowledge::Sight;
use super::lines::{self, Line, What};
use super::position::Position;
use super::shown::Masked;
use super::watching::Watching;
use labelling::Labelling;
pub(super) use observed::{Observer, play_observed};
use values::Pending;

/// The draws of a game that is played again, as [`Sight::draws`] has them. They stand in for chance.
type Replay<'a> = Option<&'a [u32]>;

/// Starts watched games.
pub(super) struct Opener {
    /// At [`Rules::start`].
    pub sight: Sight,
    sentences: usize,
}

impl Opener {
    pub fn new(watching: &Watching) -> Opener {
        let mut sight = Sight::new(&watching.rules, &watching.flow);
        let mut recorder = Recorder::new(watching, &mut sight, None);
        watching.rules.trace_head_start(&mut recorder);
        Opener { sentences: recorder.sentences, sight }
    }

    pub fn set_up(
        &self,
        watching: &Watching,
        (state, sight): (&mut State, &mut Sight),
        replay: Replay,
        chance: &mut Rng,
    ) {
        state.clone_from(watching.rules.start());
        sight.copy_from(&self.sight);
        let mut recorder =
            Recorder { sentences: self.sentences, ..Recorder::new(watching, sight, replay) };
        if state.memory.phase() == Phase::Running {
            recorder.run(state, state.memory.block(), chance);
        }
        recorder.finish(Some(watching.rules.before_setup()), &state.memory);
    }
}

#[inline]
pub(super) fn apply(
    watching: &Watching,
    (state, sight): (&mut State, &mut Sight),
    mv: Move,
    replay: Replay,
    chance: &mut Rng,
) {
    sight.log.clear();
    state.make_room(&watching.rules);
    let before = watching.flow.may_give_draws_away.then(|| state.clone());
    let mut recorder = Recorder::new(watching, sight, replay);
    let from = recorder.choose(&mut state.memory, mv);
    recorder.run(state, from, chance);
    recorder.finish(before.as_ref(), &state.memory);
}

struct Recorder<'a> {
    watching: &'a Watching,
    rules: &'a Rules,
    flow: &'a Flow,
    sight: &'a mut Sight,
    replay: Replay<'a>,
    /// The block under way, and how many of its instructions are done.
    at: (BlockId, usize),
    /// Of this move, whether or not the log had room for them.
    sentences: usize,
    opening: Opening,
    draws: Draws,
    /// A roll or choice on its way into an attribute.
    pending: Option<Pending>,
    /// In rules that have a monitor.
    labelling: Option<Box<Labelling>>,
}

impl<'a> Recorder<'a> {
    #[inline]
    fn new(watching: &'a Watching, sight: &'a mut Sight, replay: Replay<'a>) -> Recorder<'a> {
        Recorder {
            watching,
            rules: &watching.rules,
            flow: &watching.flow,
            labelling: sight.monitor.is_some().then(Box::default),
            sight,
            replay,
            at: (0, 0),
            sentences: 0,
            opening: Opening::Setup,
            draws: Draws::default(),
            pending: None,
        }
    }

    #[inline]
    fn run(&mut self, state: &mut State, from: BlockId, chance: &mut Rng) {
        // Native code does not tell of what it reads.
        match self.flow.needs_labels {
            true => _ = self.watching.interpret(state, from, chance, self),
            false => self.watching.run(state, from, chance, self),
        }
    }

    /// `before` is the position that the move started from, in rules that may give a draw away.
    #[inline]
    fn finish(&mut self, before: Option<&State>, memory: &Memory) {
        self.sight.deduction_steps = 0;
        if let Some(before) = before.filter(|_| !self.draws.is_empty()) {
            let (rules, flow) = (self.rules, self.flow);
            self.sight.deduction_steps = self.draws.settle(
                (rules, flow),
                (before, memory),
                self.opening,
                &mut self.sight.log,
            );
            self.settle_labels();
        }
        let Sight { log, latest, .. } = &mut *self.sight;
        // The engines differ in how many laps of it they play.
        if memory.phase() == Phase::Faulted
            && memory.fault().is_some_and(|it| it.cause == Cause::EndlessLoop)
        {
            let kept =
                log.chunk_by(|_, next| next.what.is_part()).take(limits::EVENTS_OF_ENDLESS_LOOP);
            log.truncate(kept.map(<[_]>::len).sum());
        }
        for entry in log.iter() {
            if let What::Chose { into, .. } | What::Rolled { into, .. } = entry.what {
                latest.note(into.map(|it| it as usize), entry);
            }
        }
        if memory.phase() == Phase::Deciding {
            let Line { what, audience, .. } = Line::to_all(What::Turn(memory.mover(self.rules)));
            log.push(LogEntry { what, audience, value: Masked::NOTHING });
        }
    }

    fn position<'m>(&'m self, memory: &'m Memory) -> Position<'m> {
        Position { rules: self.rules, memory, tokens: &self.sight.tokens }
    }

    fn is_at_decision(&self) -> bool {
        matches!(self.rules.program.blocks[self.at.0].exit, Exit::Decide(_))
    }

    fn instruction(&self) -> Option<&'a Instruction> {
        self.rules.program.blocks[self.at.0].instructions.get(self.at.1)
    }

    #[inline]
    fn masked(&self, memory: &Memory, value: Value, names: Option<u32>) -> Masked {
        Masked::new(self.rules, memory, &self.sight.tokens, value, names)
    }

    /// Returns its index in the log, unless that is full.
    #[inline(always)]
    fn log(&mut self, Line { what, audience, .. }: Line, value: Masked) -> Option<usize> {
        self.sentences += usize::from(!what.is_part());
        (self.sentences <= limits::EVENTS).then(|| {
            self.sight.log.push(LogEntry { what, audience, value });
            self.sight.log.len() - 1
        })
    }

    /// For what is neither a draw nor a cue.
    #[inline(always)]
    fn tell(&mut self, event: TraceEvent, memory: &Memory) {
        let rules = self.rules;
        lines::of_event((rules, memory), event, |line| {
            let value = match line.what {
                What::CardsMoved { to, .. } | What::AlsoMoved { to } => {
                    let card = line.value.since(rules.world.first(Class::Card));
                    Masked::card(rules, memory, card).also_for(rules.audience_of_deck(memory, to))
                }
                _ => Masked::NOTHING,
            };
            self.log(line, value);
        });
    }

    #[inline]
    fn note_draw(&mut self, words: &[u32]) {
        if self.rules.facts.hidden_information {
            self.sight.draws.extend_from_slice(words);
        }
    }

    /// What is left of a game that is played again.
    fn replayed(&self) -> Option<&'a [u32]> {
        Some(&self.replay?[self.sight.draws.len()..])
    }
}

impl Tracer for Recorder<'_> {
    #[inline]
    fn reach(&mut self, block: BlockId, done: usize, _: &Memory) {
        self.at = (block, done);
        if self.instruction().is_none() && !self.is_at_decision() {
            self.forget_overwritten(block);
        }
        if self.labelling.is_some() {
            self.begin_instruction();
        }
    }

    fn follows_reads(&self) -> bool {
        self.is_labelling()
    }

    fn may_read(&self, read: Read, memory: &Memory) -> bool {
        self.note_read(read, memory);
        true
    }

    fn roll(&mut self, dice: Dice, chance: &mut Rng) -> i64 {
        let known = self.replayed().map(|words| (words[0] as i32).into());
        let total =
            known.inspect(|&it| chance.note_roll(dice, it)).unwrap_or_else(|| chance.roll(dice));
        debug_assert!(dice.totals().contains(&total));
        self.note_draw(&[total as u32]);
        total
    }

    fn shuffle(&mut self, deck: usize, cards: &mut [u32], memory: &Memory, chance: &mut Rng) {
        match self.replayed() {
            Some(words) => {
                chance.note_shuffle(cards, &words[..cards.len()]);
                cards.copy_from_slice(&words[..cards.len()]);
            }
            None => chance.shuffle(cards),
        }
        self.note_draw(cards);
        self.tell_order(memory, deck, cards);
    }

    fn trace(&mut self, event: TraceEvent, memory: &Memory) {
        let rules = self.rules;
        if self.labelling.is_some() {
            self.label(event, memory);
        }
        match event {
            TraceEvent::Tells { cue: Cue::Say(_), .. } => self.say(event, memory),
            TraceEvent::Tells { cue: Cue::Reveal, .. } => self.reveal(event, memory),
            TraceEvent::Assigned(slot) => self.assigned(memory, slot),
            TraceEvent::Yielded { action: Action::Roll { .. }, into } => {
                self.rolled(event, memory, into)
            }
            TraceEvent::Yielded { into, .. } => self.yielded(memory, into),
            TraceEvent::Retired { .. } | TraceEvent::Changes { .. } => self.tell(event, memory),
            TraceEvent::Spawns { field, .. } => {
                self.tell(event, memory);
                self.sight.tokens.spawn(field);
            }
            TraceEvent::Destroys { slot } => {
                self.tell(event, memory);
                self.destroy(memory, slot);
            }
            TraceEvent::MovesToken { slot, field } => {
                self.tell(event, memory);
                let id = self.sight.tokens.lift(rules, memory, slot);
                self.sight.tokens.put(id, field);
            }
            TraceEvent::MovesCard { card, deck } => {
                self.tell(event, memory);
                let from = memory.deck_of(rules, card);
                self.mix(memory, from);
                self.move_card(memory, card, from, deck);
            }
            TraceEvent::Deals { count, from, to } => {
                self.tell(event, memory);
                memory
                    .dealt(rules, count, from, to)
                    .for_each(|card| self.move_card(memory, card, from, to));
            }
            TraceEvent::Shuffles { deck } => {
                self.tell(event, memory);
                self.mix(memory, deck);
            }
            TraceEvent::Runs { .. } | TraceEvent::Evaluated(..) | TraceEvent::Tested => {}
            TraceEvent::Gathered(_) | TraceEvent::Passed(_) => {}
        }
    }
}
