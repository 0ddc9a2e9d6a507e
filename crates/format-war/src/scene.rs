//! The scene of a duel: for each player the buffer, the steps and the table of rules.

use ruleplay_core::scene::{Button, Byte, Fact, Gauge, Handle, Panel, Routine, Scene};
use ruleplay_core::{Account, Game, LastMove, Moment, Seat, Show, Status, Viewer};

use crate::board::{Board, MAX_BYTES};
use crate::deck::rule_key;
use crate::display::shown_code;
use crate::view::{Pick, in_the_open};
use crate::{Duel, Edition, Knowledge, State, View};

/// The instruction that ran last.
#[derive(Clone, Copy)]
struct Running {
    seat: Seat,
    slot: usize,
    at: usize,
}

/// An instruction, and the board and the steps that it left.
type Step = (usize, Board, u32);

impl Show for Duel {
    type View = View;

    fn view(&self, state: &State, knowledge: &Knowledge, viewer: Viewer) -> View {
        let is_mover = matches!(self.status(state), Status::Playing(seat)
            if [Viewer::Seat(seat), Viewer::Referee].contains(&viewer));
        View { state: in_the_open(state), last: knowledge.last.clone(), is_mover }
    }

    fn scene(&self, view: &View) -> Scene {
        let steps = view.last.as_ref().map(|pick| self.steps_of(pick)).unwrap_or_default();
        let at = steps.last().map_or(0, |&(at, ..)| at);
        let running = view.last.as_ref().map(|pick| self.running(pick, at));
        let mut scene = self.still(&view.state, running, view.is_mover);
        if view.is_mover {
            scene.prompt = Some("pick a live byte".to_owned());
            if self.edition == Edition::Beginner {
                let text = if view.state.play.picked { "End the turn" } else { "Pass" };
                scene.buttons.push(Button::new(text, "end"));
            }
        }
        Scene { steps: steps.len(), ..scene }
    }

    fn account(
        &self,
        (state, knowledge): (&State, &Knowledge),
        last: Option<&LastMove<Self>>,
        viewer: Viewer,
    ) -> Account<View> {
        let mut events = knowledge.events.clone();
        match (last, &knowledge.last) {
            (None, None) if events.is_empty() => events.extend(self.exchange(state)),
            (_, Some(pick)) => _ = events.splice(1..1, self.effects(pick)),
            _ => {}
        }
        let outcome = Moment { view: self.view(state, knowledge, viewer), events };
        Account { moments: Vec::new(), outcome, tells_secrets: self.settings.draw }
    }

    fn scene_during(&self, view: &View, step: usize) -> Option<Scene> {
        let pick = view.last.as_ref()?;
        let &(at, board, steps) = self.steps_of(pick).get(step)?;
        let (mut state, mover) = (pick.before.clone(), pick.before.play.mover());
        (state.play.board, state.play.steps[mover]) = (board, steps);
        let scene = self.still(&state, Some(self.running(pick, at)), false);
        Some(Scene { to_move: Some(mover), prompt: Some("the rule runs".to_owned()), ..scene })
    }
}

impl Duel {
    fn steps_of(&self, pick: &Pick) -> Vec<Step> {
        let (rule, mut steps) = (self.picked_rule(&pick.before, pick.index), Vec::new());
        self.run_plain(&mut pick.before.clone(), rule, |at, board, left| {
            steps.push((at, *board, left))
        });
        steps
    }

    fn running(&self, pick: &Pick, at: usize) -> Running {
        let (play, seat) = (&pick.before.play, pick.before.play.mover());
        Running { seat, slot: self.physics.slot(play.board.buffer(seat)[pick.index]), at }
    }

    fn still(&self, state: &State, running: Option<Running>, offers: bool) -> Scene {
        let play = &state.play;
        let mut facts =
            vec![Fact::new("", self.edition), Fact::new("turn", u64::from(play.turn) + 1)];
        facts.extend(
            self.settings.changes().into_iter().map(|(name, value)| Fact::new(name, value)),
        );
        if !state.pool.is_empty() {
            facts.push(Fact::new("pool", state.pool.len()));
        }
        let explanation = self.why_it_ended(state);
        if explanation.is_none() && play.passes > 0 && !play.picked {
            facts.push(Fact::new("", "another pass ends it"));
        }
        let table = Panel { handle: Handle::new("table", "The duel"), facts, ..Panel::default() };
        let seat = |seat| {
            let running = running.filter(|running| running.seat == seat);
            self.panel(state, seat, running, offers && seat == play.mover())
        };
        Scene { panels: vec![table, seat(0), seat(1)], explanation, ..Scene::new("Format War", 2) }
    }

    fn panel(&self, state: &State, seat: Seat, running: Option<Running>, offers: bool) -> Panel {
        let (board, left) = (&state.play.board, state.play.steps[seat]);
        let (bytes, sum) = (board.buffer(seat), board.sum(seat));
        let byte = |(index, &value): (usize, &u8)| {
            let rule = state.rule(self.physics, seat, value);
            let code = rule.map(|rule| shown_code(&self.written(state, rule).to_string()));
            let (live, runs) = (code.is_some(), code.map(|code| format!(", runs {code}")));
            let label = format!("Byte {index}: {value}{}", runs.unwrap_or_default());
            let handle = Handle::new(format!("byte-{seat}-{index}"), label)
                .offering((live && offers).then(|| index.to_string()));
            let carets = (0..2).filter(|&it| board.locate(it) == seat * MAX_BYTES + index);
            Byte { handle, value, live, carets: carets.collect(), marked: false }
        };
        let routine = |(slot, rule)| Routine {
            key: rule_key(self.edition, self.physics.value(slot)),
            code: self.written(state, rule).closed().iter().map(|op| op.symbol()).collect(),
            live: bytes.iter().any(|&byte| self.physics.slot(byte) == slot),
            running: running.filter(|running| running.slot == slot).map(|running| running.at),
        };
        let (full, facts) = match self.edition {
            Edition::Standard => (self.settings.standard_steps(), Vec::new()),
            Edition::Beginner => (sum, vec![Fact::new("sum", sum)]),
        };
        Panel {
            handle: Handle::new(format!("player-{seat}"), format!("Player {}", seat + 1)),
            title: self.names[seat].clone().unwrap_or_default(),
            seat: Some(seat),
            facts,
            gauge: Some(Gauge { name: "steps".to_owned(), left, full: full.max(left) }),
            tape: bytes.iter().enumerate().map(byte).collect(),
            routines: state.table(seat).map(routine).collect(),
            ..Panel::default()
        }
    }
}
