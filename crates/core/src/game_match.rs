//! A game in progress.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use crate::{
    Coverage, Event, Game, Guess, History, IllegalMove, Move, Notation, Profile, Rng, Seat, Seed,
    Status, Viewer, Watch,
};

/// One game, as far as it has been played. `R` is a pointer to the rules, such as `&G` or `Arc<G>`.
///
/// It runs at full speed until somebody looks at it. Then it is played again to learn what each
/// seat has seen, and is watched from there on.
pub struct Match<R: Deref<Target: Watch>> {
    game: R,
    seed: Seed,
    /// Out of date once the match is watched.
    state: <R::Target as Game>::State,
    watched: OnceLock<Box<Watched<R::Target>>>,
    chance: Rng,
    moves: Vec<Move>,
    reseeds: Vec<(usize, Seed)>,
    /// The steps whose chance was given: the setup is step 0, and the first move step 1.
    scripts: Vec<(usize, Arc<[i64]>)>,
    /// False after a playout, whose moves nobody learns.
    has_all_moves: bool,
    /// Kept by [`Match::apply_shown`], with the number of moves that it makes.
    last_move: Option<(usize, Arc<LastMove<R::Target>>)>,
}

/// A move, with all that it takes to play it again.
pub struct LastMove<G: Watch + ?Sized> {
    pub state: G::State,
    pub knowledge: G::Knowledge,
    pub chance: Rng,
    pub mv: Move,
}

type Watched<G> = (<G as Game>::State, <G as Watch>::Knowledge);

impl<G: Watch, R: Deref<Target = G>> Match<R> {
    /// The start of the game with this seed.
    pub fn new(game: R, seed: impl Into<Seed>) -> Match<R> {
        Match::scripted(game, seed, &[])
    }

    /// [`Match::new`], with the outcomes of all the setup's chance events, or of none.
    pub fn scripted(game: R, seed: impl Into<Seed>, outcomes: &[i64]) -> Match<R> {
        let seed = seed.into();
        let (mut chance, mut scripts) = (seed.chance(), Vec::new());
        let state = if outcomes.is_empty() {
            game.start(&mut chance)
        } else {
            scripts.push((0, outcomes.into()));
            game.start(&mut Rng::scripted(outcomes))
        };
        let (watched, moves, reseeds, last_move) = Default::default();
        let has_all_moves = true;
        Match {
            game,
            seed,
            state,
            watched,
            chance,
            moves,
            reseeds,
            scripts,
            has_all_moves,
            last_move,
        }
    }

    /// The same game before its first move.
    pub fn at_start<S: Deref<Target = G>>(&self, game: S) -> Match<S> {
        Match::scripted(game, self.seed, self.script(0))
    }

    /// The outcomes that the setup, as step 0, or a move was given.
    pub fn script(&self, step: usize) -> &[i64] {
        let at = self.scripts.binary_search_by_key(&step, |it| it.0);
        at.map_or(&[], |at| &self.scripts[at].1)
    }

    /// Whether its seed and its moves make the whole game.
    pub fn follows_its_seed(&self) -> bool {
        self.reseeds.is_empty() && self.scripts.is_empty()
    }

    /// [`Match::new`], in the memory of this one.
    #[inline]
    pub fn restart(&mut self, seed: impl Into<Seed>) {
        self.forget(seed.into());
        self.watched.take();
        self.game.restart(&mut self.state, &mut self.chance);
    }

    /// [`Match::restart`], for a match that is going to be looked at after every move.
    pub fn restart_watched(&mut self, seed: impl Into<Seed>) {
        self.forget(seed.into());
        match self.watched.get_mut().map(|watched| &mut **watched) {
            Some((state, seen)) => self.game.restart_watched(state, seen, &mut self.chance),
            None => self.watched = Box::new(self.game.start_watched(&mut self.chance)).into(),
        }
    }

    #[inline]
    fn forget(&mut self, seed: Seed) {
        (self.seed, self.chance, self.has_all_moves) = (seed, seed.chance(), true);
        self.moves.clear();
        self.reseeds.clear();
        self.scripts.clear();
        if self.last_move.is_some() {
            self.last_move = None;
        }
    }

    #[inline]
    pub fn is_watched(&self) -> bool {
        self.watched.get().is_some()
    }

    #[inline]
    pub fn game(&self) -> &G {
        &self.game
    }

    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// Secrets included: it is for the referee.
    #[inline]
    pub fn state(&self) -> &G::State {
        self.watched.get().map_or(&self.state, |watched| &watched.0)
    }

    #[inline]
    pub fn status(&self) -> Status {
        self.game.status(self.state())
    }

    #[inline]
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Each later seed, after the number of moves that came before it.
    pub fn reseeds(&self) -> &[(usize, Seed)] {
        &self.reseeds
    }

    /// The unchecked path: plays a move that [`Game::apply`] would take.
    #[inline]
    pub fn apply(&mut self, mv: Move) {
        match self.watched.get_mut().map(|watched| &mut **watched) {
            Some((state, seen)) => self.game.apply_watched(state, seen, mv, &mut self.chance),
            None => self.game.apply(&mut self.state, mv, &mut self.chance),
        }
        self.moves.push(mv);
    }

    /// [`Match::apply`], with the outcomes of all the move's chance events, or of none. The match's
    /// own generator stays where it is.
    pub fn apply_scripted(&mut self, mv: Move, outcomes: &[i64]) {
        if outcomes.is_empty() {
            return self.apply(mv);
        }
        let own = std::mem::replace(&mut self.chance, Rng::scripted(outcomes));
        self.apply(mv);
        self.chance = own;
        self.scripts.push((self.moves.len(), outcomes.into()));
    }

    /// [`Match::apply`], for a match whose moves are told: [`Match::last_move`] then replays nothing.
    pub fn apply_shown(&mut self, mv: Move) {
        self.last_move = Some((self.moves.len() + 1, Arc::new(self.about_to_play(mv))));
        self.apply(mv);
    }

    /// `None` at the start.
    pub fn last_move(&self) -> Option<Arc<LastMove<G>>> {
        let (played, &mv) = (self.moves.len(), self.moves.last()?);
        if let Some((_, kept)) = self.last_move.as_ref().filter(|it| it.0 == played) {
            return Some(Arc::clone(kept));
        }
        let mut before = self.rewound(played - 1);
        let due = self.reseeds.iter().filter(|it| it.0 == played - 1);
        due.for_each(|&(_, seed)| before.reseed(seed));
        if !self.script(played).is_empty() {
            before.chance = Rng::scripted(self.script(played));
        }
        Some(Arc::new(before.about_to_play(mv)))
    }

    fn about_to_play(&self, mv: Move) -> LastMove<G> {
        let knowledge = self.watch().clone();
        LastMove { state: self.state().clone(), knowledge, chance: self.chance.clone(), mv }
    }

    /// Whether anything has been rolled or shuffled since that move was about to be played.
    pub(crate) fn has_drawn_since(&self, earlier: &LastMove<G>) -> bool {
        self.chance != earlier.chance
    }

    /// [`Game::playout`]. It keeps no moves, so the match cannot be watched or replayed after it.
    #[inline]
    pub fn playout(&mut self, choices: &mut Rng, cap: u32, scratch: &mut Vec<Move>) -> u32 {
        self.stop_keeping_moves();
        self.game.playout(&mut self.state, &mut self.chance, choices, cap, scratch)
    }

    /// The same, counted.
    pub fn playout_counted(&mut self, choices: &mut Rng, cap: u32, coverage: &mut Coverage) -> u32
    where
        G: Profile,
    {
        self.stop_keeping_moves();
        self.game.playout_counted(&mut self.state, (&mut self.chance, choices), cap, coverage)
    }

    #[inline]
    fn stop_keeping_moves(&mut self) {
        if let Some(watched) = self.watched.take() {
            self.state = watched.0;
        }
        self.has_all_moves = false;
    }

    /// Draws all later chance from another seed, if the game has any.
    pub fn reseed(&mut self, seed: impl Into<Seed>) {
        if self.game.facts().chance {
            let seed = seed.into();
            self.chance = seed.chance();
            self.reseeds.push((self.moves.len(), seed));
        }
    }

    /// Plays on as `ahead` did, a later position of the same game, until `end` moves are played.
    /// `visit` gets each move, with the position that it is played in.
    pub fn replay(
        &mut self,
        ahead: &Match<impl Deref<Target = G>>,
        end: usize,
        mut visit: impl FnMut(&G::State, Move),
    ) {
        assert!(ahead.has_all_moves, "a playout cannot be replayed");
        for played in self.moves.len()..end {
            let due = ahead.reseeds[self.reseeds.len()..].iter().take_while(|it| it.0 == played);
            due.for_each(|&(_, seed)| self.reseed(seed));
            visit(self.state(), ahead.moves[played]);
            self.apply_scripted(ahead.moves[played], ahead.script(played + 1));
        }
    }

    /// What `visit` makes of each move so far, and the position that it was played in.
    pub fn map_moves<T>(&self, mut visit: impl FnMut(&G::State, Move) -> T) -> Vec<T> {
        let (mut again, mut all) = (self.at_start(self.game()), Vec::new());
        again.replay(self, self.moves.len(), |state, mv| all.push(visit(state, mv)));
        all
    }

    /// The game as it stood after so many moves.
    pub fn rewound(&self, moves: usize) -> Match<&G> {
        let mut again = self.at_start(self.game());
        again.replay(self, moves, |_, _| {});
        again
    }

    /// What each seat has seen.
    pub fn watch(&self) -> &G::Knowledge {
        let watch_from_the_start = || {
            let mut again = self.at_start(self.game());
            match self.script(0) {
                [] => again.restart_watched(self.seed),
                script => {
                    let start = self.game.start_watched(&mut Rng::scripted(script));
                    again.watched = Box::new(start).into();
                }
            }
            again.replay(self, self.moves.len(), |_, _| {});
            again.watched.into_inner().expect("it is watched")
        };
        &self.watched.get_or_init(watch_from_the_start).1
    }

    /// Bytes that are the same in two matches just when these have shown `seat` the same.
    pub fn recall_key(&self, seat: Seat) -> Vec<u8>
    where
        G: Guess,
    {
        let (mut again, mut key) = (self.at_start(self.game()), Vec::new());
        for played in 0..=self.moves.len() {
            again.replay(self, played, |_, _| {});
            let knowledge = again.watch();
            self.game.add_seen((again.state(), knowledge), seat, &mut key);
        }
        key
    }

    /// A game that would have shown `seat` all that this one has, and goes on by this seed. It rests on
    /// nothing else of this one. `None` if none was found, or the engine cannot tell how one came about.
    pub fn redealt(&self, seat: Seat, seed: u64) -> Option<Match<R>>
    where
        G: Guess,
        R: Clone,
    {
        if !self.game.facts().hidden_information {
            let mut copy = self.clone();
            copy.reseed(seed);
            return Some(copy);
        }
        let (knowledge, rng) = (self.watch(), &mut Rng::choices(seed));
        let (_, knowledge) = self.game.redeal((self.state(), knowledge), seat, rng)?;
        let History { setup, moves } = self.game.history(&knowledge)?;
        let mut twin = Match::scripted(self.game.clone(), seed, &setup);
        moves.iter().for_each(|(mv, outcomes)| twin.apply_scripted(*mv, outcomes));
        Some(twin)
    }

    /// What `viewer` saw of the last move, or of the setup before the first.
    pub fn events(&self, viewer: Viewer) -> Vec<Event> {
        self.game.events(self.watch(), viewer)
    }
}

impl<G: Notation + Watch, R: Deref<Target = G>> Match<R> {
    pub fn parse_move(&self, name: &str) -> Result<Move, IllegalMove> {
        if !matches!(self.status(), Status::Playing(_)) {
            let message = format!("`{name}` cannot be played: the game has ended");
            return Err(IllegalMove { message, suggestion: None });
        }
        self.game.parse_move(self.state(), name)
    }

    /// The checked path: plays these moves, up to the first that is illegal.
    pub fn apply_named(
        &mut self,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<(), IllegalMove> {
        names
            .into_iter()
            .try_for_each(|name| self.parse_move(name.as_ref()).map(|it| self.apply(it)))
    }

    pub fn legal_names(&self) -> Vec<String> {
        self.game.named_moves(self.state()).into_iter().map(|legal| legal.name).collect()
    }

    /// The moves so far, as the game lists them.
    pub fn move_names(&self) -> Vec<String> {
        self.map_moves(|state, mv| self.game.name_of(state, mv))
    }

    /// The names of legal moves that would go on from here.
    pub fn name_line(&self, line: &[Move]) -> Vec<String> {
        let (mut state, mut chance) = (self.state().clone(), self.chance.clone());
        let name = |&mv| {
            let name = self.game.name_of(&state, mv);
            self.game.apply(&mut state, mv, &mut chance);
            name
        };
        line.iter().map(name).collect()
    }
}

impl<R: Deref<Target: Watch> + Clone> Clone for Match<R> {
    fn clone(&self) -> Match<R> {
        Match {
            game: self.game.clone(),
            state: self.state.clone(),
            watched: self.watched.clone(),
            chance: self.chance.clone(),
            moves: self.moves.clone(),
            reseeds: self.reseeds.clone(),
            scripts: self.scripts.clone(),
            last_move: self.last_move.clone(),
            ..*self
        }
    }
}
