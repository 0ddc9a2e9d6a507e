//! One game in progress. It runs unwatched, and is replayed for a watcher only when one looks.

use std::collections::BTreeMap;
use std::sync::Arc;

use ruleplay_core::{Encode, IllegalMove, Move, Rng, Seat, SeatResult, Seed, Session, Status};

use crate::Environment;
use crate::environment::Legal;

pub struct Episode<G: Encode> {
    environment: Arc<Environment<G>>,
    seed: Seed,
    state: G::State,
    status: Status,
    chance: Rng,
    history: Vec<Step<Move>>,
    legal: Vec<Legal>,
    /// The names of moves that the game took though it did not list them, such as a time-out.
    unlisted: BTreeMap<Move, String>,
    /// With how much of the history it has seen.
    watched: Option<Box<(Session<Arc<G>>, usize)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<M> {
    Play(M),
    /// Later chance comes from this seed.
    Reseed(u64),
}

impl<M> Step<M> {
    pub fn into_move(self) -> Option<M> {
        match self {
            Step::Play(mv) => Some(mv),
            Step::Reseed(_) => None,
        }
    }
}

impl<G: Encode> Episode<G> {
    pub fn new(environment: Arc<Environment<G>>, seed: impl Into<Seed>) -> Episode<G> {
        let seed = seed.into();
        let mut chance = seed.chance();
        let state = environment.game().start(&mut chance);
        let status = environment.game().status(&state);
        let (history, legal, unlisted, watched) = Default::default();
        let mut episode =
            Episode { environment, seed, state, status, chance, history, legal, unlisted, watched };
        episode.list();
        episode
    }

    #[inline]
    pub fn restart(&mut self, seed: u64) {
        (self.seed, self.chance, self.watched) = (seed.into(), Rng::chance(seed), None);
        self.environment.game().restart(&mut self.state, &mut self.chance);
        self.history.clear();
        self.list();
    }

    #[inline]
    fn list(&mut self) {
        self.status = self.game().status(&self.state);
        self.environment.list(&self.state, &mut self.legal);
    }

    pub fn environment(&self) -> &Arc<Environment<G>> {
        &self.environment
    }

    #[inline]
    pub fn game(&self) -> &G {
        self.environment.game()
    }

    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// Secrets included: it is for the referee.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    #[inline]
    pub fn status(&self) -> Status {
        self.status
    }

    pub fn history(&self) -> &[Step<Move>] {
        &self.history
    }

    /// Each legal move after its action, by rising action.
    #[inline]
    pub fn legal(&self) -> &[(u32, Move)] {
        &self.legal
    }

    #[inline]
    pub fn move_of(&self, action: u32) -> Option<Move> {
        let at = self.legal.binary_search_by_key(&action, |legal| legal.0).ok()?;
        Some(self.legal[at].1)
    }

    /// The checked path: an illegal move changes nothing.
    #[inline]
    pub fn play_named(&mut self, name: &str) -> Result<(), IllegalMove> {
        let listed = self.environment.action_named(name).and_then(|action| self.move_of(action));
        let mv = listed.map_or_else(|| self.parse(name), Ok)?;
        self.play(mv);
        Ok(())
    }

    fn parse(&mut self, name: &str) -> Result<Move, IllegalMove> {
        if self.legal.is_empty() {
            let message = format!("`{name}` cannot be played: the game has ended");
            return Err(IllegalMove { message, suggestion: None });
        }
        let mv = self.game().parse_move(&self.state, name)?;
        if self.legal.iter().all(|legal| legal.1 != mv) {
            self.unlisted.insert(mv, name.to_owned());
        }
        Ok(mv)
    }

    /// The names of the legal moves, by rising action.
    pub fn legal_names(&self) -> Vec<String> {
        let named = self.game().named_moves(&self.state).into_iter();
        let mut names: BTreeMap<_, _> = named.map(|it| (it.mv, it.name)).collect();
        self.legal.iter().filter_map(|legal| names.remove(&legal.1)).collect()
    }

    fn name_of(&self, mv: Move) -> Option<String> {
        let action = self.legal.iter().find(|legal| legal.1 == mv)?.0;
        self.environment.spaces().actions.get(action as usize).cloned().or_else(|| {
            Some(self.game().named_moves(&self.state).into_iter().find(|it| it.mv == mv)?.name)
        })
    }

    /// Plays a legal move.
    #[inline]
    pub fn play(&mut self, mv: Move) {
        self.environment.game().apply(&mut self.state, mv, &mut self.chance);
        self.history.push(Step::Play(mv));
        self.list();
    }

    pub fn reseed(&mut self, seed: u64) {
        if self.game().facts().chance {
            self.chance = Rng::chance(seed);
            self.history.push(Step::Reseed(seed));
        }
    }

    /// The history, with the names that its moves had.
    pub fn named_history(&self) -> Vec<Step<String>> {
        let mut replay = Episode::new(Arc::clone(&self.environment), self.seed);
        let name = |step: &Step<Move>| match *step {
            Step::Play(mv) => {
                let name = replay.name_of(mv).unwrap_or_else(|| self.unlisted[&mv].clone());
                replay.play(mv);
                Step::Play(name)
            }
            Step::Reseed(seed) => {
                replay.reseed(seed);
                Step::Reseed(seed)
            }
        };
        self.history.iter().map(name).collect()
    }

    /// The game as it was before its last move, if it has had one.
    pub fn before(&self) -> Option<Episode<G>> {
        let last = self.history.iter().rposition(|step| matches!(step, Step::Play(_)))?;
        let mut replay = Episode::new(Arc::clone(&self.environment), self.seed);
        for step in &self.history[..last] {
            match *step {
                Step::Play(mv) => replay.play(mv),
                Step::Reseed(seed) => replay.reseed(seed),
            }
        }
        Some(replay)
    }

    /// The same game, with what each seat has seen of it.
    pub fn watched(&mut self) -> &Session<Arc<G>> {
        let start = || Box::new((Session::new(Arc::clone(self.environment.game()), self.seed), 0));
        let (session, seen) = &mut **self.watched.get_or_insert_with(start);
        for step in &self.history[std::mem::replace(seen, self.history.len())..] {
            match *step {
                Step::Play(mv) => session.play(mv),
                Step::Reseed(seed) => session.reseed(seed),
            }
        }
        session
    }

    /// Writes what `seat` sees over [`Environment::observation_size`] zeros.
    #[inline]
    pub fn observe(&mut self, seat: Seat, numbers: &mut [f32]) {
        let has_secrets = self.game().facts().hidden_information;
        if has_secrets {
            self.watched();
        }
        let watched = self.watched.as_ref().filter(|_| has_secrets);
        let position = (&self.state, watched.map(|it| it.0.knowledge()));
        self.environment.observe(position, (seat, self.status), numbers);
    }

    /// By seat: 1 for a win and -1 for a loss. It is 0 for a draw, and until there is a result.
    #[inline]
    pub fn rewards(&self) -> impl Iterator<Item = f32> + use<G> {
        let results = self.game().results(&self.state);
        (0..self.game().facts().players).map(move |seat| match results.map(|it| it.of(seat)) {
            Some(SeatResult::Win) => 1.0,
            Some(SeatResult::Loss) => -1.0,
            Some(SeatResult::Draw) | None => 0.0,
        })
    }
}

impl<G: Encode> Clone for Episode<G> {
    fn clone(&self) -> Episode<G> {
        Episode {
            environment: Arc::clone(&self.environment),
            seed: self.seed,
            state: self.state.clone(),
            status: self.status,
            chance: self.chance.clone(),
            history: self.history.clone(),
            legal: self.legal.clone(),
            unlisted: self.unlisted.clone(),
            watched: self.watched.clone(),
        }
    }
}
