//! Alpha-beta on one question: can the attacker force a win that the other does not share?
//!
//! A line that comes back to a position on it gains the attacker nothing, so it counts as a no.
//! Such a no holds only if that position turns out a no as well. So it is kept for one pass, and a
//! pass in which any such position turned out otherwise proves no draw.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashMap;
use ruleplay_core::{Move, Rng, Seat, SeatSet, Solve, Status};

use super::table::{Answer, Fingerprint, Note, TranspositionTable};
use crate::puzzle::{Progress, Stop};

const STATES_PER_LOOK: u64 = 16_384;

pub(super) struct Search<'a, G: Solve> {
    game: &'a G,
    halt: &'a mut dyn FnMut(Progress) -> Option<Stop>,
    /// Whether to ask `halt` before that is due.
    is_called: &'a AtomicBool,
    table: TranspositionTable,
    /// One for each position of the line under way, and one to try moves in.
    frames: Vec<Frame<G::State>>,
    most_frames: usize,
    /// The positions of the line, and whether the search has come back to each.
    line: HashMap<Fingerprint, bool>,
    /// By seat and move: the weight of the positions that it has settled.
    history: [Vec<u64>; 2],
    key: Vec<u8>,
    attacker: Seat,
    pass: u8,
    is_repeat_unsound: bool,
    states: u64,
    pub depth: u16,
    pub fault: Option<Vec<Move>>,
    pub met_shared_ending: bool,
}

struct Frame<State> {
    state: State,
    moves: Vec<Move>,
    /// The move being tried, and at the end the one that settled the position.
    tried: Move,
}

impl<'a, G: Solve> Search<'a, G> {
    pub fn new(
        game: &'a G,
        start: &G::State,
        memory: usize,
        (halt, is_called): (&'a mut dyn FnMut(Progress) -> Option<Stop>, &'a AtomicBool),
    ) -> Self {
        // The line gets an eighth of the memory, and the table the rest.
        let frame_bytes = game.state_bytes(start) + 256;
        Search {
            game,
            halt,
            is_called,
            table: TranspositionTable::new(memory / 8 * 7),
            frames: vec![Frame { state: start.clone(), moves: Vec::new(), tried: Move(0) }],
            most_frames: memory / 8 / frame_bytes,
            line: HashMap::default(),
            history: [(); 2].map(|()| vec![0; game.facts().move_bound as usize]),
            key: Vec::new(),
            attacker: 0,
            pass: 0,
            is_repeat_unsound: false,
            states: 0,
            depth: 0,
            fault: None,
            met_shared_ending: false,
        }
    }

    pub fn progress(&self) -> Progress {
        let line = self.frames.len() * self.game.state_bytes(&self.frames[0].state);
        Progress {
            depth: self.depth.into(),
            states: self.states,
            memory: self.table.bytes() + line,
            best: None,
        }
    }

    /// Also returns the first move of the line that settled it, if one did.
    pub fn ask(&mut self, attacker: Seat, depth: u16, pass: u8) -> Result<(Answer, Move), Stop> {
        (self.attacker, self.pass, self.is_repeat_unsound) = (attacker, pass, false);
        let answer = match self.position(0, depth)? {
            Answer::NoUnlessByRepeat if !self.is_repeat_unsound => Answer::No,
            answer => answer,
        };
        Ok((answer, self.frames[0].tried))
    }

    /// For the position in a frame, which is being played. `depth` is at least 1.
    fn position(&mut self, ply: usize, depth: u16) -> Result<Answer, Stop> {
        self.states += 1;
        if self.states.is_multiple_of(STATES_PER_LOOK) || self.is_called.load(Relaxed) {
            let progress = self.progress();
            (self.halt)(progress).map_or(Ok(()), Err)?;
        }
        let Status::Playing(seat) = self.game.status(&self.frames[ply].state) else {
            unreachable!("moves that end the game are not followed")
        };
        let attacks = seat == self.attacker;
        let unmoved = if attacks { Answer::No } else { Answer::Yes };
        if self.ends_at_once(ply, attacks)? {
            return Ok(if attacks { Answer::Yes } else { Answer::No });
        } else if self.frames[ply].moves.is_empty() {
            return Ok(unmoved);
        } else if depth == 1 {
            self.frames[ply].tried = self.frames[ply].moves[0];
            return Ok(Answer::NotWithinDepth);
        }

        self.game.key(&self.frames[ply].state, &mut self.key);
        let print = Fingerprint::of(&self.key, self.attacker);
        if let Some(note) = self.table.find(print).filter(|_| ply > 0)
            && note.holds(self.pass, depth)
        {
            return Ok(note.answer);
        }
        if let Some(is_repeated) = self.line.get_mut(&print) {
            *is_repeated = true;
            return Ok(Answer::NoUnlessByRepeat);
        }
        self.line.insert(print, false);
        let before = self.states;
        let answer = self.try_moves(ply, depth, seat, unmoved)?;
        let is_repeated = self.line.remove(&print) == Some(true);
        self.is_repeat_unsound |=
            is_repeated && matches!(answer, Answer::Yes | Answer::NotWithinDepth);
        let note = Note { answer, pass: self.pass, depth };
        self.table.store(print, note, self.states - before).then_some(answer).ok_or(Stop::Memory)
    }

    /// Whether a move ends the game as the mover wants. If not, lists the moves that do not end it.
    fn ends_at_once(&mut self, ply: usize, attacks: bool) -> Result<bool, Stop> {
        if self.frames.len() == ply + 1 {
            if self.frames.len() >= self.most_frames {
                return Err(Stop::Memory);
            }
            let state = self.frames[ply].state.clone();
            self.frames.push(Frame { state, moves: Vec::new(), tried: Move(0) });
        }
        let (game, alone) = (self.game, SeatSet::only(self.attacker));
        let (earlier, [frame, next, ..]) = self.frames.split_at_mut(ply) else {
            unreachable!("a frame was just added")
        };
        game.legal_moves(&frame.state, &mut frame.moves);
        let mut open = 0;
        for at in 0..frame.moves.len() {
            frame.tried = frame.moves[at];
            next.state.clone_from(&frame.state);
            game.apply(&mut next.state, frame.tried, &mut Rng::chance(0));
            match game.status(&next.state) {
                Status::Playing(_) => {
                    frame.moves[open] = frame.tried;
                    open += 1;
                    continue;
                }
                Status::Fault if self.fault.is_none() => {
                    self.fault =
                        Some(earlier.iter().map(|it| it.tried).chain([frame.tried]).collect());
                }
                _ => {}
            }
            let results = game.results(&next.state);
            self.met_shared_ending |=
                results.is_some_and(|it| it.winners.len() != 1 && it.drawers.is_empty());
            if results.is_some_and(|it| it.winners == alone) == attacks {
                return Ok(true);
            }
        }
        frame.moves.truncate(open);
        Ok(false)
    }

    fn try_moves(
        &mut self,
        ply: usize,
        depth: u16,
        seat: Seat,
        unmoved: Answer,
    ) -> Result<Answer, Stop> {
        let history = &self.history[seat];
        self.frames[ply].moves.sort_by_key(|mv| std::cmp::Reverse(history[mv.0 as usize]));
        let (attacks, mut worst) = (seat == self.attacker, unmoved);
        for at in 0..self.frames[ply].moves.len() {
            let [frame, next, ..] = &mut self.frames[ply..] else {
                unreachable!("moves were tried")
            };
            let (mv, before) = (frame.moves[at], self.states);
            frame.tried = mv;
            next.state.clone_from(&frame.state);
            self.game.apply(&mut next.state, mv, &mut Rng::chance(0));
            let answer = self.position(ply + 1, depth - 1)?;
            if (answer == Answer::Yes) == attacks {
                self.history[seat][mv.0 as usize] +=
                    u64::from((self.states - before).ilog2()).pow(2);
                return Ok(answer);
            }
            worst = worst.max(answer);
        }
        Ok(worst)
    }
}
