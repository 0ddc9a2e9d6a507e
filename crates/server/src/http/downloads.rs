//! What a finished game and a playtest leave to take away.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Response};
use ruleplay_catalog::Record;
use ruleplay_search::AnyMatch;

use super::Site;
use crate::games;
use crate::protocol::{Code, Refusal};
use crate::token::Token;

/// A report has its styles inside it, and no script.
const REPORT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; sandbox";

type Download = Result<Response, Refusal>;

pub async fn record(State(site): State<Arc<Site>>, Path(table): Path<String>) -> Download {
    let (record, _, name) = finished(&site, &table).await?;
    Ok(attachment("application/json", &format!("{name}.json"), record.to_json().into_bytes()))
}

pub async fn gif(State(site): State<Arc<Site>>, Path(table): Path<String>) -> Download {
    let (record, mut play, name) = finished(&site, &table).await?;
    let (long_jobs, time) =
        (&site.registry.services.long_jobs, site.registry.services.limits.gif_time);
    let gif = long_jobs.run(move || games::gif(&mut *play, &record, time)).await?;
    Ok(attachment("image/gif", &format!("{name}.gif"), gif))
}

pub async fn report(State(site): State<Arc<Site>>, Path(report): Path<String>) -> Download {
    let page = Token::parse(&report).and_then(|it| site.registry.services.reports.find(it));
    let page = page.ok_or_else(|| Code::NotFound.because("this report is gone; run it again"))?;
    Ok(([(CONTENT_SECURITY_POLICY, REPORT_POLICY)], Html(page)).into_response())
}

/// The record, its game, and a name for a file that is safe on any system.
async fn finished(
    site: &Site,
    table: &str,
) -> Result<(Record, Box<dyn AnyMatch>, String), Refusal> {
    let missing = || Code::NotFound.because("there is no table at this address");
    let room = site.registry.room(Token::parse(table).ok_or_else(missing)?).await?;
    room.with(|table| {
        let title = table.saved().origin.title.to_lowercase().replace('\'', "");
        let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let words: Vec<_> = words.take(8).chain(["game"]).collect();
        Ok((table.finished_record()?, table.copy_of_play(), words.join("-")))
    })
    .await
}

fn attachment(kind: &str, name: &str, body: Vec<u8>) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(CONTENT_TYPE, kind.to_owned()), (CONTENT_DISPOSITION, disposition)], body).into_response()
}
