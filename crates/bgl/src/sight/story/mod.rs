//! A move as it is told to a person: in moments, each with a view and a few sentences.
//!
//! The move is played again, once to find its [`Pauses`] and once to take a view at each. All of it
//! follows from what the viewer knows before the move, is told in the log, and sees after it.

mod changes;
mod foresight;
mod pauses;
mod retouch;
mod sentences;
mod setup;

use ruleplay_bgl_ir::state::{Memory, Phase, State};
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{BlockId, Slot};
use ruleplay_core::{Account, Event, EventKind, Moment, Move, Rng, Status, Viewer};

use self::pauses::{Pauses, Tick};
use self::sentences::Teller;
use super::events::Narrator;
use super::knowledge::Sight;
use super::lines::What;
use super::recorder::{Observer, play_observed};
use super::view::{self, View};
use super::watching::Watching;

pub(super) use changes::amount;
pub(super) use setup::account as of_setup;

/// A move, and the position that it was played in.
#[derive(Clone, Copy)]
pub(super) struct Played<'a> {
    pub state: &'a State,
    pub sight: &'a Sight,
    pub mv: Move,
    pub chance: &'a Rng,
}

/// `outcome` is the view of the position that it led to.
pub(super) fn of_move(
    watching: &Watching,
    played: Played,
    (memory, sight): (&Memory, &Sight),
    mut outcome: View,
) -> Account<View> {
    let (rules, viewer, log) = (&*watching.rules, outcome.viewer, &sight.log[..]);
    let earlier = &played.state.memory;
    let arm = earlier.arm_of(rules, earlier.block(), played.mv);
    let arm = arm.map(|arm| &rules.program.decision(earlier.block()).arms[arm]);
    let chosen = arm.and_then(|arm| arm.offer.variable()).map(Slot::variable);
    let mut pauses = Pauses::new(watching, viewer, earlier, chosen);
    let first = view::aside(watching, (earlier, played.sight), viewer);
    let mut shots = Vec::new();
    // A move that faults may have taken a million steps, and is half done.
    if memory.phase() != Phase::Faulted {
        play_observed(
            watching,
            (played.state, played.sight),
            (played.mv, played.chance),
            &mut pauses,
        );
        shots = take_shots(watching, (played, sight), &pauses, [&first, &outcome]);
    }
    let (told, has_ended) = (shots.last().map_or(0, |it| it.0), outcome.outcome.is_some());
    let mut last = outcome.clone();
    if has_ended {
        retouch::show_revealed(watching, (memory, sight), log, &mut outcome);
    } else if retouch::show_revealed(watching, (memory, sight), &log[told..], &mut last) {
        (last.offers, last.picked) = Default::default();
        shots.push((log.len(), last));
    }

    let is_evident = watching.flow.is_evident(earlier.block());
    let prompt = arm.and_then(|arm| rules.script.prompts.get(&arm.then)).filter(|_| is_evident);
    let narrator = Narrator { rules, phrases: &watching.phrases, viewer };
    let mut teller = Teller::new(narrator, (log, &pauses.tokens), earlier.mover(rules), prompt);
    let (mut start, mut before, mut moments) = (0, &first, Vec::new());
    for (end, view) in shots.iter().map(|it| (it.0, &it.1)).chain([(log.len(), &outcome)]) {
        let mut events = teller.tell(start..end, before);
        events.extend(changes::between(rules, [before, view], &log[start..end], teller.actor));
        // Nobody is out before what put them out.
        events.sort_by_key(|event| event.kind == EventKind::Out && has_ended);
        moments.push(Moment { view: view.clone(), events });
        (start, before) = (end, view);
    }
    let passes_secrets = has_secret_tokens(watching) && changes::owners_differ([&first, &outcome]);
    let mut outcome = moments.pop().expect("the outcome is last");
    outcome.events.extend(goes_again(watching, [earlier, memory], (sight, viewer), &pauses));
    let tells_secrets =
        !pauses.has_foresight() || pauses.uncovers || has_onlookers(watching) || passes_secrets;
    Account { moments, outcome, tells_secrets }
}

/// A label, such as "Roll again", says so itself.
fn goes_again(
    Watching { rules, flow, .. }: &Watching,
    [before, after]: [&Memory; 2],
    (sight, viewer): (&Sight, Viewer),
    pauses: &Pauses,
) -> Option<Event> {
    let (seat, choice) = sight.last_choice(viewer)?;
    let is_plain = pauses.has_foresight()
        || (before.block() == after.block() && flow.is_evident(after.block()));
    let is_same = after.phase() == Phase::Deciding && after.mover(rules) == seat;
    (is_same && pauses.starts_a_turn && is_plain && choice.is_ok() && after.in_game().len() > 1)
        .then(|| Event {
            kind: EventKind::Message,
            text: format!("Player {} goes again", seat + 1),
        })
}

fn has_onlookers(watching: &Watching) -> bool {
    let rules = &watching.rules;
    rules.script.onlookers.is_some()
        || rules.program.places.iter().any(|it| it.1.onlookers.is_some())
}

fn has_secret_tokens(watching: &Watching) -> bool {
    watching.rules.program.places.of(Some(Class::Token)).any(|it| it.1.is_secret())
}

/// The view at each pause, and how much of the log leads up to it.
fn take_shots(
    watching: &Watching,
    (played, told): (Played, &Sight),
    pauses: &Pauses,
    [first, outcome]: [&View; 2],
) -> Vec<(usize, View)> {
    let Some(&last) = pauses.found.last() else { return Vec::new() };
    // Where it can change who sees a secret, someone might see one just in passing.
    let is_veiled =
        (has_onlookers(watching) || has_secret_tokens(watching)) && first.viewer != Viewer::Referee;
    let until = if is_veiled { Some(0) } else { pauses.foreseen_until.filter(|&it| it < last) };
    let mut camera = Camera {
        watching,
        told,
        viewer: first.viewer,
        ticks: pauses.found.iter().copied().chain(until).collect(),
        now: 0,
        taken: Vec::new(),
    };
    play_observed(watching, (played.state, played.sight), (played.mv, played.chance), &mut camera);
    let foreseen = camera.taken.iter().find(|it| Some(it.0) == until);
    let foreseen = foreseen.map_or(first, |it| &it.2).clone();
    let mut shots = Vec::new();
    for (tick, logged, mut view) in camera.taken {
        if !pauses.found.contains(&tick) {
            continue;
        }
        if until.is_some_and(|until| until < tick) {
            retouch::hold_values(&mut view, [&foreseen, outcome], (&told.log, &pauses.tokens));
            // What was scored belongs with what it was scored for, and not with the next deal.
            if tick == last {
                view.players.clone_from(&outcome.players);
            }
        }
        if is_veiled {
            retouch::close_decks(watching, &played.state.memory, &mut view);
        }
        let since = shots.last().map_or(0, |it: &(usize, View)| it.0);
        let now = (&played.state.memory, played.sight);
        retouch::show_revealed(watching, now, &told.log[since..logged], &mut view);
        view.status = Status::Playing(played.state.memory.mover(&watching.rules));
        shots.push((logged, view));
    }
    shots
}

struct Camera<'a> {
    watching: &'a Watching,
    /// After the move, when it is settled who is told each roll and choice.
    told: &'a Sight,
    viewer: Viewer,
    ticks: Vec<Tick>,
    now: Tick,
    /// Each with the length of the log.
    taken: Vec<(Tick, usize, View)>,
}

impl Observer for Camera<'_> {
    fn reach(&mut self, _: (BlockId, usize), (memory, sight): (&Memory, &Sight)) {
        self.now += 1;
        if !self.ticks.contains(&self.now) {
            return;
        }
        let (logged, mut sight) = (sight.log.len(), sight.clone());
        for entry in &self.told.log[..logged] {
            if let What::Chose { into, .. } | What::Rolled { into, .. } = entry.what {
                sight.latest.note(into.map(|it| it as usize), entry);
            }
        }
        self.taken.push((
            self.now,
            logged,
            view::aside(self.watching, (memory, &sight), self.viewer),
        ));
    }
}
