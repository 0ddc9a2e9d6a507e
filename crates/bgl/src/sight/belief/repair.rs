//! Keeps a history fitting as the game goes on, by annealing: changes are led by the clues of each
//! replay where there are any, and one that fits worse is sometimes kept.
//!
//! Its luck is the same in every game and its budget is counted in lines, so the history depends on
//! nothing but what the seat has seen.

use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_core::{Rng, Seat};

use super::changes::{Editor, Room};
use super::clues::{Swap, WrongNumber};
use super::history::History;
use super::matcher::{MISFIT, Policy, Setting};
use super::menu::Menu;
use super::recall::{Kind, Recall};
use super::viewpoint::Viewpoint;

/// The lines that repairs may play at once, which take about a tenth of a second, and those that
/// each step adds to what is left.
const MOST_WORK: u64 = 2_000_000;
const WORK_PER_STEP: u64 = 50_000;
/// The cost of a try, besides its lines.
const TRY: u64 = 8;
/// Swaps that show the right faces may break something earlier, which the next clue mends.
const SWAP_SLACK: u32 = 3 * MISFIT;
/// Annealing never gets further than this from the best so far.
const FURTHEST: u32 = 30 * MISFIT;
/// With no new best, each of these is the heat for so many tries in turn. A change may fit worse by
/// one less than the heat, on average.
const HEATS: [u32; 8] = [2, 3, 16, 10, 7, 5, 4, 3];
const PATIENCE: u32 = 100;

pub(super) struct Repairer {
    rng: Rng,
    work_left: u64,
    room: Room,
}

impl Repairer {
    pub fn new(seat: Seat) -> Repairer {
        Repairer { rng: Rng::stream(0, seat as u64), work_left: MOST_WORK, room: Room::default() }
    }

    /// Takes the history through the recall's last step.
    pub fn extend(&mut self, viewpoint: Viewpoint, recall: &Recall, history: &mut History) {
        let did_fit = history.end.misfit == 0;
        history.extend(viewpoint, recall, &mut self.rng);
        self.work_left = MOST_WORK.min(self.work_left + WORK_PER_STEP);
        // After a failure, the work is saved for when a guess is needed.
        let is_needed = did_fit || recall.look(recall.steps.len() - 1).offers.is_some();
        if history.end.misfit > 0 && is_needed {
            history.work = 0;
            let (room, rng) = (&mut self.room, &mut self.rng);
            let editor = &mut Editor { viewpoint, recall, history, room, rng };
            if !viewpoint.rules.script.together.is_empty() {
                mend_recent_choices(editor, self.work_left);
            }
            anneal(editor, self.work_left);
            self.work_left = self.work_left.saturating_sub(history.work);
        }
    }
}

/// What several chose at once shows only when the last has chosen. Each such choice can mostly be
/// put right by itself, which annealing would take long to find.
fn mend_recent_choices(editor: &mut Editor, work: u64) {
    const PASSES: usize = 12;
    let (viewpoint, recall) = (editor.viewpoint, editor.recall);
    // A hand that is passed round shows which of two equal cards was taken only rounds later.
    let rounds = [1, viewpoint.rules.world.players];
    let recent =
        rounds.map(|rounds| unseen_choices(editor, recall.steps.len() - 1, rounds).repeat(PASSES));
    let Editor { history, rng, .. } = editor;
    for draw in recent.concat() {
        if history.end.misfit == 0 || history.work >= work {
            return;
        }
        history.trial.redraw(draw);
        match history.replay(viewpoint, recall, Policy::repair(history.end.misfit), rng) {
            Some(_) => history.keep(recall),
            None => history.undo(recall),
        }
    }
}

/// The last up to a step: so many for each other seat.
fn unseen_choices(editor: &Editor, step: usize, each: usize) -> Vec<usize> {
    let recall = editor.recall;
    let is_unseen =
        |&draw: &usize| matches!(recall.draws[draw].kind, Kind::Hidden | Kind::Pick { .. });
    let recent =
        (0..recall.steps[step].draws.end).rev().filter(|&it| recall.is_move(it)).filter(is_unseen);
    recent.take(each * (editor.viewpoint.rules.world.players - 1)).collect()
}

fn anneal(editor: &mut Editor, work: u64) {
    let (viewpoint, recall) = (editor.viewpoint, editor.recall);
    let (mut best, mut saved, mut menu) = (editor.history.end.rank(), None, None);
    let (mut idle, mut are_clues_new, mut is_half_done) = (0_u32, true, false);
    while editor.history.end.misfit > 0 && editor.history.work < work {
        let heat = HEATS[(idle / PATIENCE) as usize % HEATS.len()];
        let mut slack = (0..FURTHEST).take_while(|_| editor.rng.below(heat) > 0).count() as u32;
        let follows_clues = std::mem::take(&mut are_clues_new) && editor.rng.below(8) > 0;
        let is_keen = std::mem::take(&mut is_half_done) || idle < PATIENCE;
        if follows_clues && is_keen || editor.rng.below(16) == 0 {
            std::mem::take(&mut editor.history.clues.swaps)
                .iter()
                .for_each(|swap| editor.swap(swap));
            correct_revealed(editor);
        }
        if editor.history.trial.is_changed() {
            slack += SWAP_SLACK;
        } else if editor.rng.below(8) == 0 && pick_other_copy(editor) {
            is_half_done = true;
        } else {
            let menu = menu.get_or_insert_with(|| Menu::new(recall, editor.history));
            if menu.pick(editor.rng).is_none() {
                break;
            }
            change(editor, menu);
        }
        let Editor { history, rng, .. } = editor;
        let limit = history
            .end
            .misfit
            .saturating_add(slack)
            .min(best.1.saturating_add(FURTHEST).max(history.end.misfit));
        (history.work, idle) = (history.work + TRY, idle + 1);
        if history.replay(viewpoint, recall, Policy::repair(limit), rng).is_none() {
            history.undo(recall);
            continue;
        }
        let rank = history.trial.end.rank();
        if rank < best {
            (best, saved, idle) = (rank, None, 0);
        } else if rank > best && saved.is_none() {
            saved = Some(history.outcomes.clone());
        }
        history.keep(recall);
        are_clues_new = true;
    }
    if let Some(outcomes) = saved.filter(|_| editor.history.end.rank() > best) {
        editor.history.restore(viewpoint, recall, outcomes, editor.rng);
    }
}

/// One that a clue suggests, or else any.
fn change(editor: &mut Editor, menu: &Menu) {
    match editor.rng.below(8) {
        0 | 1 => replace_suspect(editor),
        2 | 3 => correct_number(editor),
        4 => redraw_misfit_step(editor),
        5 => swap_any_cards(editor),
        6 => scramble_any(editor),
        _ if editor.viewpoint.rules.script.together.is_empty() => {}
        _ => redraw_earlier_choice(editor),
    }
    if let Some(item) = menu.pick(editor.rng).filter(|_| !editor.history.trial.is_changed()) {
        editor.make(menu, item);
    }
}

fn one_of<T: Copy>(all: &[T], rng: &mut Rng) -> Option<T> {
    (!all.is_empty()).then(|| all[rng.below(all.len() as u32) as usize])
}

/// The card was another, or came to its deck at another time.
fn replace_suspect(editor: &mut Editor) {
    let Some(suspect) = one_of(&editor.history.clues.suspects, editor.rng) else { return };
    let cards = &editor.history.end.sightings.cards;
    let own = cards[suspect];
    if own.is_unseen_since_shuffle() && editor.rng.below(2) == 0 {
        return swap_with_any(editor, suspect);
    }
    let is_fellow = |&other: &usize| {
        other != suspect
            && (cards[other].shuffled, cards[other].dealt_to) == (own.shuffled, own.dealt_to)
    };
    let fellow = one_of(&Vec::from_iter((0..cards.len()).filter(is_fellow)), editor.rng);
    if let Some((other, shuffle)) = fellow.zip((own.shuffled as usize).checked_sub(1)) {
        editor.swap(&Swap { cards: [suspect, other], draws: shuffle..shuffle + 1 });
    }
}

/// A card with the wrong face may be one that cannot be another. Then it was what left its deck
/// earlier, and not its copy, which the next clue can replace.
fn pick_other_copy(editor: &mut Editor) -> bool {
    let Some(wrong) = one_of(&editor.history.clues.wrong_cards, editor.rng) else { return false };
    let (rules, recall) = (editor.viewpoint.rules, editor.recall);
    let copies = (0..recall.draws.len()).rev().filter_map(|draw| {
        let Kind::Pick { .. } = recall.draws[draw].kind else { return None };
        let picked = editor.history.outcomes.words[recall.draws[draw].words.start];
        let card = rules.world.index(Class::Card, Value(picked.into()))?;
        (card != wrong && rules.first_copies[card] == rules.first_copies[wrong])
            .then_some((draw, card))
    });
    let Some((draw, copy)) = one_of(&Vec::from_iter(copies.take(3)), editor.rng) else {
        return false;
    };
    editor.swap_from([wrong, copy], draw);
    true
}

/// The shuffle that some card last took part in, which may be one that has been seen since.
fn scramble_any(editor: &mut Editor) {
    let shuffled = one_of(&editor.history.end.sightings.cards, editor.rng)
        .map_or(0, |it| it.shuffled as usize);
    if let Some(shuffle) =
        shuffled.checked_sub(1).filter(|&it| editor.recall.draws[it].words.len() > 1)
    {
        editor.scramble(shuffle);
    }
}

/// A card of a small hand is as likely to be wrong as any of a large stock.
fn swap_any_cards(editor: &mut Editor) {
    let (viewpoint, memory) = (editor.viewpoint, &editor.history.end.state.memory);
    let (rules, rng) = (viewpoint.rules, &mut *editor.rng);
    let held = |deck| memory.count(rules.layout.cards.counts, deck);
    let decks = (0..rules.world.decks.len())
        .filter(|&deck| !viewpoint.sees_deck(memory, deck) && held(deck) > 0);
    let deck = one_of(&Vec::from_iter(decks), rng);
    let card = deck
        .and_then(|deck| memory.cards_in(rules, deck).nth(rng.below(held(deck) as u32) as usize));
    card.into_iter().for_each(|card| swap_with_any(editor, card));
}

fn swap_with_any(editor: &mut Editor, card: usize) {
    let sightings = &editor.history.end.sightings;
    let since = sightings.cards[card].shuffled;
    let unseen = (0..sightings.cards.len())
        .filter(|&other| other != card && sightings.cards[other].seen < since);
    if let Some(other) = one_of(&Vec::from_iter(unseen), editor.rng) {
        let swap = sightings.swap([card, other], editor.recall.draws.len());
        editor.swap(&swap);
    }
}

/// The hidden rolls and choices of numbers before a wrong one, from the last.
fn numbers_before<'a>(
    recall: &'a Recall,
    settings: &'a [Setting],
    wrong: WrongNumber,
) -> impl Iterator<Item = usize> + Clone + 'a {
    (0..wrong.draws)
        .rev()
        .filter(|&draw| recall.draws[draw].kind == Kind::Hidden && settings[draw].number.is_some())
}

fn correct(editor: &mut Editor, draw: usize, wrong: WrongNumber) {
    let word = &mut editor.history.trial.words(editor.recall, draw)[0];
    *word = word.wrapping_add(wrong.seen.wrapping_sub(wrong.own) as u32);
}

/// A revealed secret that a draw went straight into needs no search.
fn correct_revealed(editor: &mut Editor) {
    for at in 0..editor.history.clues.numbers.len() {
        let (wrong, settings) =
            (editor.history.clues.numbers[at], &editor.history.outcomes.settings);
        let source = wrong.slot.and_then(|slot| {
            numbers_before(editor.recall, settings, wrong)
                .find(|&it| settings[it].slot == Some(slot))
        });
        if let Some(draw) = source.filter(|&it| settings[it].number == Some(wrong.own)) {
            correct(editor, draw, wrong);
        }
    }
}

/// A number that is off may be a hidden one as it is, or have one as a term.
fn correct_number(editor: &mut Editor) {
    let Some(wrong) = one_of(&editor.history.clues.numbers, editor.rng) else { return };
    let (settings, is_term) = (&editor.history.outcomes.settings, editor.rng.below(3) == 0);
    let sources = numbers_before(editor.recall, settings, wrong)
        .filter(|&it| is_term || settings[it].number == Some(wrong.own));
    let sources: Vec<_> = sources.take(2 << editor.rng.below(6)).collect();
    one_of(&sources, editor.rng).into_iter().for_each(|draw| correct(editor, draw, wrong));
}

fn redraw_misfit_step(editor: &mut Editor) {
    let Some(step) = one_of(&editor.history.clues.steps, editor.rng) else { return };
    for draw in editor.recall.steps[step].draws.clone() {
        if matches!(editor.recall.draws[draw].kind, Kind::Alike | Kind::Hidden | Kind::Pick { .. })
        {
            editor.history.trial.redraw(draw);
        }
    }
}

fn redraw_earlier_choice(editor: &mut Editor) {
    let Some(step) = one_of(&editor.history.clues.steps, editor.rng) else { return };
    let rounds = 1 << editor.rng.below(3);
    let recent = unseen_choices(editor, step, rounds);
    one_of(&recent, editor.rng).into_iter().for_each(|draw| editor.history.trial.redraw(draw));
}
