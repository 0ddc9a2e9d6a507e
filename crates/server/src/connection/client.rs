//! Carries out one client's requests, and answers each.

use std::sync::Arc;

use ruleplay_catalog::Engine;
use ruleplay_search::Solution;
use ruleplay_search::puzzle::Limits;
use serde_json::{Map, Value, json};
use tokio::task::JoinHandle;

use crate::games::any_match;
use crate::guests::Guest;
use crate::library::Prepared;
use crate::outbox::Outbox;
use crate::protocol::{Answer, Code, Refusal, Request, Setup};
use crate::registry::{Registry, RoomHandle};
use crate::services::Services;
use crate::table::{Table, VisitorId};
use crate::task::Task;
use crate::token::Token;

pub struct Client {
    registry: Arc<Registry>,
    guest: Arc<Guest>,
    outbox: Outbox,
    visit: Option<(RoomHandle, VisitorId)>,
    lobby_updates: Option<JoinHandle<()>>,
    task: Option<Task>,
}

impl Client {
    pub fn new(registry: Arc<Registry>, guest: Arc<Guest>, outbox: Outbox) -> Client {
        Client { registry, guest, outbox, visit: None, lobby_updates: None, task: None }
    }

    pub async fn handle(&mut self, id: Value, request: Request) {
        let (services, guest) = (Arc::clone(&self.registry.services), Arc::clone(&self.guest));
        let answer = match request {
            Request::Hint {} => {
                let visit = self.visit();
                return self.start_task(id, async move |it| {
                    find_hint((&services, &guest), visit?, it).await
                });
            }
            Request::Report { setup } => {
                let time = services.limits.report_time;
                return self.start_task(id, async move |task| {
                    services
                        .reports
                        .run(services.library(), time, setup, (task, &guest.reports))
                        .await
                });
            }
            Request::Cancel {} => {
                self.task
                    .iter()
                    .for_each(|it| it.finish(Err(Code::Cancelled.because("it was cancelled"))));
                Ok(json!({}))
            }
            Request::Ping {} => Ok(json!({})),
            Request::Lobby {} => Ok(self.follow_lobby()),
            Request::Preview { setup } => self.compile(move || show(&services, setup)).await,
            Request::Create { setup, seats, clock } => {
                let created =
                    self.compile(move || services.create(setup, seats, clock, &guest)).await;
                created
                    .map(|(table, invitation)| json!({ "table": table, "invitation": invitation }))
            }
            Request::Join { table, token, invitation } => {
                self.join(table, (token, invitation)).await
            }
            Request::Leave {} => {
                self.leave().await;
                Ok(json!({}))
            }
            Request::Sit { seat, name } => self.act(move |it, me| it.sit(me, seat, &name)).await,
            Request::SeatBot { seat, bot } => {
                self.act(move |it, me| it.seat_bot(me, seat, &bot)).await
            }
            Request::Look { seat } => self.act(move |it, me| it.look(me, seat)).await,
            Request::Move { position, r#move } => {
                self.act(move |it, me| it.play(me, position, &r#move)).await
            }
            Request::Rewind { position, moves_played } => {
                self.act(move |it, me| it.rewind(me, position, moves_played)).await
            }
            Request::Review { moves_played, step } => {
                self.ask(move |it, me| it.review(me, moves_played, step)).await
            }
            Request::Rematch { latest } => {
                let latest = latest.unwrap_or_default();
                self.ask(move |it, me| {
                    Ok(json!({ "table": services.rematch(it, (me, &guest), latest)? }))
                })
                .await
            }
            Request::Resign { seat } => self.act(move |it, me| it.resign(me, seat)).await,
            Request::StandIn { seat, bot } => {
                self.act(move |it, me| it.seat_stand_in(me, seat, bot.as_deref())).await
            }
            Request::Resume { seat } => self.act(move |it, me| it.resume(me, seat)).await,
            Request::End {} => self.act(Table::call_off).await,
            Request::Peek { table, token } => match self.registry.open_room(table) {
                Some(room) => room.with(move |it| Ok(it.summary(token))).await,
                None => self.compile(move || Ok(services.read(table)?.0.summary(token))).await,
            },
            Request::Delete { table, token } => self.delete(table, token).await,
        };
        self.outbox.answer(&id, answer);
    }

    pub fn refuse(&self, id: &Value, refusal: Refusal) {
        self.outbox.answer(id, Err(refusal));
    }

    async fn compile<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.registry.services.compilers.run_for(&self.guest.compilers, job).await
    }

    async fn delete(&self, address: Token, holder: Token) -> Answer {
        let room = self.registry.room(address, &self.guest).await?;
        room.with(move |table| Ok(json!({ "gone": table.delete(holder)? }))).await
    }

    fn start_task<F>(&mut self, id: Value, job: impl FnOnce(Task) -> F)
    where
        F: Future<Output = Answer> + Send + 'static,
    {
        if self.task.as_ref().is_some_and(Task::is_wanted) {
            return self
                .refuse(&id, Code::Busy.because("your last hint or report is not done yet"));
        }
        let task = self.task.insert(Task::new(id, self.outbox.clone())).clone();
        let answer = job(task.clone());
        tokio::spawn(async move { task.finish(answer.await) });
    }

    fn follow_lobby(&mut self) -> Value {
        let (mut library, outbox) = (self.registry.services.library.clone(), self.outbox.clone());
        outbox.send_written(library.borrow_and_update().notice.clone());
        let updates = tokio::spawn(async move {
            while library.changed().await.is_ok() {
                outbox.send_written(library.borrow_and_update().notice.clone());
            }
        });
        self.lobby_updates.replace(updates).inspect(JoinHandle::abort);
        json!({})
    }

    async fn join(&mut self, address: Token, keys: (Option<Token>, Option<Token>)) -> Answer {
        self.leave().await;
        let room = self.registry.room(address, &self.guest).await;
        // Noted first, so that a connection that ends just now still leaves.
        self.visit = Some((room?, VisitorId::fresh()));
        let outbox = self.outbox.clone();
        let joined =
            self.ask(move |it, me| Ok(json!({ "token": it.join(me, outbox, keys)? }))).await;
        joined.inspect_err(|_| self.visit = None)
    }

    pub async fn leave(&mut self) {
        let leave = |table: &mut Table, visitor| {
            table.leave(visitor);
            Ok(())
        };
        self.act(leave).await.ok();
        self.visit = None;
    }

    fn visit(&self) -> Result<(RoomHandle, VisitorId), Refusal> {
        self.visit.clone().ok_or_else(|| Code::NotJoined.because("join a table first"))
    }

    async fn ask(
        &self,
        job: impl FnOnce(&mut Table, VisitorId) -> Answer + Send + 'static,
    ) -> Answer {
        let (room, visitor) = self.visit()?;
        room.with(move |table| job(table, visitor)).await
    }

    async fn act(
        &self,
        job: impl FnOnce(&mut Table, VisitorId) -> Result<(), Refusal> + Send + 'static,
    ) -> Answer {
        self.ask(|table, visitor| job(table, visitor).map(|()| json!({}))).await
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.lobby_updates.iter().for_each(JoinHandle::abort);
    }
}

fn show(services: &Services, setup: Setup) -> Answer {
    let Prepared { opened, warnings, origin, .. } =
        services.library().prepare(setup, Some(Engine::Interpreter))?;
    let options: Map<_, _> = opened.settings.into_iter().collect();
    Ok(
        json!({ "options": options, "about": origin.about, "problems": warnings, "scene": ruleplay_search::preview(&*any_match(opened.game)) }),
    )
}

/// One who follows a hint gets the next without another search.
async fn find_hint(
    (services, guest): (&Services, &Guest),
    (room, me): (RoomHandle, VisitorId),
    task: Task,
) -> Answer {
    let asked = move |table: &mut Table| {
        Ok((
            table.copy_of_puzzle(me)?,
            table.position(),
            table.saved().moves.clone(),
            table.known_win(),
        ))
    };
    let (puzzle, position, played, known) = room.with(asked).await?;
    let time = Some(services.limits.hint_time);
    let limits =
        Limits { threads: services.budget.hint_threads, memory: services.budget.hint_memory, time };
    let search = move || Ok(puzzle.solve(limits, &|| task.is_wanted()));
    let found = match known {
        Some(line) => Some(Solution::Found(line)),
        None => services.long_jobs.run_for(&guest.long_jobs, search).await?,
    };
    let Some(Solution::Found(line)) = found else {
        let status =
            if matches!(found, Some(Solution::Impossible)) { "unsolvable" } else { "unknown" };
        return Ok(json!({ "position": position, "status": status, "move": null, "length": null }));
    };
    room.with(move |table| {
        let (first, length) = (line[0].clone(), line.len());
        table.note_win(played, line);
        Ok(json!({ "position": position, "status": "solved", "move": first, "length": length }))
    })
    .await
}
