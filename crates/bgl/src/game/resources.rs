//! The numbers that players have, and the actions that change them.

use std::ops::Range;

use ruleplay_bgl_ir::interpret::{TraceEvent, Tracer};
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::state::{Memory, State};
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{PlaceId, Rules};
use ruleplay_core::{Earning, MAX_SEATS, PassageKind, Resource, Seat};

use super::price_list::is_name_of_points;
use super::running_score::RunningScore;

/// What an `ACTION` of no more actions than this earns is put down to the `DO` that calls it.
const HELPER: usize = 4;
/// The steps that working out the scores may take.
const FUEL: u64 = 100_000;
/// About the nanoseconds of a step, and of looking at an action.
const COSTS: [u64; 2] = [16, 600];

pub(super) struct Resources {
    places: Vec<PlaceId>,
    score: Option<RunningScore>,
    /// By passage: the outermost one round it, and whether that is a helper.
    roots: Vec<(usize, bool)>,
}

impl Resources {
    pub fn new(rules: &Rules) -> Resources {
        let places = rules.program.places.of(Some(Class::Player)).filter(|(_, it)| {
            let is_number = it.ty.kinds == Kinds::NUMBER && it.ty.names.is_none();
            is_number && it.name.is_some() && it.is_declared() && it.is_mutable()
        });
        let passages = &rules.script.passages;
        let root = |id| std::iter::successors(Some(id), |&it: &usize| passages[it].within).last();
        let roots = Vec::from_iter((0..passages.len()).filter_map(root));
        let mut sizes = vec![0; passages.len()];
        for (&root, passage) in roots.iter().zip(passages) {
            sizes[root] += usize::from(passage.kind == PassageKind::Action);
        }
        Resources {
            places: places.map(|(id, _)| id).collect(),
            score: RunningScore::of(rules),
            roots: roots.into_iter().map(|root| (root, sizes[root] <= HELPER)).collect(),
        }
    }

    /// A score that is no variable comes last.
    fn worked_out_score(&self, rules: &Rules) -> Option<&RunningScore> {
        self.score.as_ref().filter(|it| it.place(rules).is_none_or(|it| !self.places.contains(&it)))
    }

    pub fn list(&self, rules: &Rules) -> Vec<Resource> {
        let score = self.score.as_ref().and_then(|it| it.place(rules));
        let variables = self.places.iter().map(|&place| {
            let name = rules.program.places[place].name.clone().unwrap_or_default();
            // The rules of a race rank nobody.
            let is_race = self.score.is_none() && is_name_of_points(&name);
            Resource { is_score: Some(place) == score || is_race, name }
        });
        let last = |_| Resource { name: "final score".to_owned(), is_score: true };
        variables.chain(self.worked_out_score(rules).map(last)).collect()
    }

    /// Returns the steps that it took.
    pub fn add_amounts(
        &self,
        rules: &Rules,
        state: &mut State,
        seats: Range<Seat>,
        to: &mut Vec<i64>,
    ) -> u64 {
        let (score, mut scores) = (self.worked_out_score(rules), [0; MAX_SEATS]);
        let steps = score
            .map(|it| it.read(rules, state, (&mut scores, FUEL)).map_or(FUEL / 100, |it| it.1));
        for seat in seats {
            let values = self.places.iter().map(|&place| state.memory.load(rules, place, seat));
            to.extend(values.map(|it| i64::from(it.as_number().unwrap_or(0))));
            to.extend(score.map(|_| scores[seat]));
        }
        steps.unwrap_or(0)
    }
}

/// Compares the amounts before each action with those before the last.
pub(super) struct Auditor<'a> {
    rules: &'a Rules,
    resources: &'a Resources,
    visit: &'a mut dyn FnMut(Earning),
    spare: State,
    /// By seat, and then by resource.
    amounts: Vec<i64>,
    /// The action under way, the one that gets the credit, and the faces of the cards that it moved.
    action: Option<(usize, usize)>,
    moved: Vec<usize>,
    pub cost: u64,
}

impl<'a> Auditor<'a> {
    pub fn new(
        (rules, resources): (&'a Rules, &'a Resources),
        visit: &'a mut dyn FnMut(Earning),
    ) -> Auditor<'a> {
        let (spare, (amounts, moved)) = (rules.start().clone(), Default::default());
        Auditor { rules, resources, visit, spare, amounts, action: None, moved, cost: 0 }
    }

    pub fn settle(&mut self, memory: &Memory) {
        let (players, mut now) = (self.rules.world.players, Vec::new());
        self.spare.memory.clone_from(memory);
        let steps = self.resources.add_amounts(self.rules, &mut self.spare, 0..players, &mut now);
        self.cost += COSTS[0] * steps + COSTS[1];
        let (each, card) =
            (now.len() / players, self.moved.pop().filter(|_| self.moved.is_empty()));
        for (at, (now, before)) in now.iter().zip(&self.amounts).enumerate() {
            if let Some((_, passage)) = self.action.filter(|_| now != before) {
                let (seat, resource, amount) = (at / each, at % each, now - before);
                (self.visit)(Earning { seat, resource, amount, passage, card });
            }
        }
        self.amounts = now;
        self.moved.clear();
    }

    fn credited(&self, passage: usize) -> usize {
        let (roots, passages) = (&self.resources.roots, &self.rules.script.passages);
        let is_call = |it: usize| self.rules.source.slice(passages[it].span).starts_with("DO");
        match self.action {
            Some((last, credited)) if roots[passage].1 && roots[last] == roots[passage] => {
                if roots[credited] == roots[passage] { passage } else { credited }
            }
            Some((last, _)) if roots[passage].1 && is_call(last) => last,
            _ => passage,
        }
    }
}

impl Tracer for Auditor<'_> {
    fn trace(&mut self, event: TraceEvent, memory: &Memory) {
        let (rules, faces) = (self.rules, &self.rules.world.faces().by_card);
        match event {
            TraceEvent::Runs { passage }
                if rules.script.passages[passage].kind == PassageKind::Action =>
            {
                self.settle(memory);
                self.action = Some((passage, self.credited(passage)));
            }
            TraceEvent::MovesCard { card, .. } => self.moved.push(faces[card]),
            TraceEvent::Deals { count, from, to } => {
                self.moved.extend(memory.dealt(rules, count, from, to).map(|card| faces[card]));
            }
            _ => {}
        }
    }
}
