//! A match that is played by actions, and seen as numbers.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use ruleplay_core::{Dice, Encode, Guess, IllegalMove, Match, Move, Rng, Seat, Seed, Status};

use crate::recall::Recall;
use crate::spec::{Legal, Spec};

/// A [`Match`] with its legal actions at hand.
pub struct Environment<G: Encode> {
    spec: Arc<Spec<G>>,
    play: Match<Arc<G>>,
    status: Status,
    legal: Vec<Legal>,
    /// Catches up when somebody looks, so that a look does not slow the moves after it.
    watched: Option<Box<Match<Arc<G>>>>,
    recall: Option<Box<Recall<G>>>,
}

impl<G: Encode> Environment<G> {
    pub fn new(spec: Arc<Spec<G>>, seed: impl Into<Seed>) -> Environment<G> {
        Environment::scripted(spec, seed, &[])
    }

    /// See [`Match::scripted`].
    pub fn scripted(spec: Arc<Spec<G>>, seed: impl Into<Seed>, outcomes: &[i64]) -> Environment<G> {
        Environment::of(Match::scripted(Arc::clone(spec.game()), seed, outcomes), spec)
    }

    fn of(play: Match<Arc<G>>, spec: Arc<Spec<G>>) -> Environment<G> {
        let mut legal = Vec::new();
        spec.list(play.state(), &mut legal);
        Environment { spec, status: play.status(), play, legal, watched: None, recall: None }
    }

    #[inline]
    pub fn restart(&mut self, seed: u64) {
        match self.play.is_watched() {
            true => self.play.restart_watched(seed),
            false => self.play.restart(seed),
        }
        (self.watched, self.recall) = (None, None);
        self.list();
    }

    #[inline]
    fn list(&mut self) {
        self.status = self.play.status();
        self.spec.list(self.play.state(), &mut self.legal);
    }

    pub fn spec(&self) -> &Arc<Spec<G>> {
        &self.spec
    }

    #[inline]
    pub fn status(&self) -> Status {
        self.status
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

    /// Plays a legal move.
    #[inline]
    pub fn apply(&mut self, mv: Move) {
        self.play.apply(mv);
        self.list();
    }

    /// See [`Match::apply_scripted`].
    pub fn apply_scripted(&mut self, mv: Move, outcomes: &[i64]) {
        self.play.apply_scripted(mv, outcomes);
        self.list();
    }

    /// The chance event that comes after these outcomes in a legal move or, with none, in the setup.
    pub fn next_event(&self, mv: Option<Move>, outcomes: &[i64]) -> Option<Dice> {
        let (game, mut chance) = (self.game(), Rng::scripted(outcomes));
        game.facts().chance.then_some(())?;
        match mv {
            Some(mv) => game.apply(&mut self.state().clone(), mv, &mut chance),
            None => drop(game.start(&mut chance)),
        }
        chance.pending()
    }

    /// The checked path.
    #[inline]
    pub fn move_named(&self, name: &str) -> Result<Move, IllegalMove> {
        let listed = self.spec.action_named(name).and_then(|action| self.move_of(action));
        listed.map_or_else(|| self.parse_move(name), Ok)
    }

    pub fn reseed(&mut self, seed: u64) {
        self.play.reseed(seed);
    }

    /// The names of the legal moves, by rising action.
    pub fn legal_names(&self) -> Vec<String> {
        let named = self.game().named_moves(self.state()).into_iter();
        let mut names: BTreeMap<_, _> = named.map(|it| (it.mv, it.name)).collect();
        self.legal.iter().filter_map(|legal| names.remove(&legal.1)).collect()
    }

    /// [`Match::move_names`], but quicker, since actions have their names already.
    pub fn move_names(&self) -> Vec<String> {
        let mut legal = Vec::new();
        self.map_moves(|state, mv| self.spec.name_of(state, mv, &mut legal))
    }

    /// For one that is observed after every move, in this game and the later ones.
    pub fn keep_watch(&mut self) {
        if self.game().facts().hidden_information {
            self.play.watch();
            self.watched = None;
        }
    }

    /// The same match, to be looked at.
    pub fn watched(&mut self) -> &Match<Arc<G>> {
        if self.play.is_watched() {
            return &self.play;
        }
        let start = || Box::new(self.play.at_start(Arc::clone(self.spec.game())));
        let watched = self.watched.get_or_insert_with(start);
        watched.watch();
        watched.replay(&self.play, self.play.moves().len(), |_, _| {});
        watched
    }

    /// Writes what `seat` sees over [`Spec::observation_size`] zeros.
    #[inline]
    pub fn observe(&mut self, seat: Seat, numbers: &mut [f32]) {
        let has_secrets = self.game().facts().hidden_information;
        if has_secrets {
            self.watched();
        }
        let watched = has_secrets.then(|| self.watched.as_deref().unwrap_or(&self.play));
        let position = (self.state(), watched.map(|it| it.watch()));
        self.spec.observe(position, (seat, self.status), numbers);
    }
}

impl<G: Encode + Guess> Environment<G> {
    /// The same in two games just when they have shown `seat` the same, but for a clash of hashes.
    pub fn information_key(&mut self, seat: Seat) -> u128 {
        let start = || Box::new(Recall::new(self.play.at_start(Arc::clone(self.spec.game()))));
        self.recall.get_or_insert_with(start).key(&self.play, seat)
    }

    /// See [`Match::redealt`].
    pub fn redealt(&mut self, seat: Seat, seed: u64) -> Option<Environment<G>> {
        let has_secrets = self.game().facts().hidden_information;
        let twin = if has_secrets { self.watched() } else { &self.play }.redealt(seat, seed)?;
        Some(Environment::of(twin, Arc::clone(&self.spec)))
    }
}

impl<G: Encode> Deref for Environment<G> {
    type Target = Match<Arc<G>>;

    #[inline]
    fn deref(&self) -> &Match<Arc<G>> {
        &self.play
    }
}

impl<G: Encode> Clone for Environment<G> {
    fn clone(&self) -> Environment<G> {
        Environment {
            spec: Arc::clone(&self.spec),
            play: self.play.clone(),
            status: self.status,
            legal: self.legal.clone(),
            watched: self.watched.clone(),
            recall: self.recall.clone(),
        }
    }
}
