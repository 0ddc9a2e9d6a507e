//! What a finished game and a playtest leave to take away, and games' images.

use std::sync::Arc;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE,
};
use axum::response::{Html, IntoResponse, Response};

use super::Site;
use super::guard::Caller;
use crate::games::{self, Finished};
use crate::guests::Guest;
use crate::protocol::{Code, Refusal};
use crate::token::Token;

/// A report has its styles inside it, and no script.
const REPORT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; sandbox";

type Download = Result<Response, Refusal>;

pub async fn record(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    Path(table): Path<String>,
) -> Download {
    let (game, name) = finished(&site, &site.registry.services.guests.at(caller.0), &table).await?;
    Ok(attachment("application/json", &format!("{name}.json"), game.record.to_json().into_bytes()))
}

pub async fn gif(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    Path(table): Path<String>,
) -> Download {
    let (services, guest) = (&site.registry.services, site.registry.services.guests.at(caller.0));
    let (game, name) = finished(&site, &guest, &table).await?;
    let (pictures, time) = (services.library().pictures_of(&game.id), services.limits.gif_time);
    let gif = services
        .long_jobs
        .run_for(&guest.long_jobs, move || games::gif(game, pictures, time))
        .await?;
    Ok(attachment("image/gif", &format!("{name}.gif"), gif))
}

/// Its name is a hash of its content.
pub async fn image(State(site): State<Arc<Site>>, Path(image): Path<String>) -> Download {
    let picture = site.registry.services.library().picture(&image);
    let picture = picture.ok_or_else(|| Code::NotFound.because("no game has this image now"))?;
    let headers = [
        (CONTENT_TYPE, picture.media_type),
        (CACHE_CONTROL, "private, max-age=31536000, immutable"),
    ];
    Ok((headers, Bytes::from_owner(picture.bytes)).into_response())
}

pub async fn report(State(site): State<Arc<Site>>, Path(report): Path<String>) -> Download {
    let page = Token::parse(&report).and_then(|it| site.registry.services.reports.find(it));
    let page = page.ok_or_else(|| Code::NotFound.because("this report is gone; run it again"))?;
    Ok(([(CONTENT_SECURITY_POLICY, REPORT_POLICY)], Html(page)).into_response())
}

/// With a name for a file that is safe on any system.
async fn finished(
    site: &Site,
    guest: &Arc<Guest>,
    table: &str,
) -> Result<(Finished, String), Refusal> {
    let room =
        site.registry.room(Token::parse(table).ok_or_else(Refusal::of_no_table)?, guest).await?;
    room.with(|table| {
        let title = table.saved().origin.title.to_lowercase().replace('\'', "");
        let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let words: Vec<_> = words.take(8).chain(["game"]).collect();
        Ok((table.finished()?, words.join("-")))
    })
    .await
}

fn attachment(kind: &str, name: &str, body: Vec<u8>) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(CONTENT_TYPE, kind.to_owned()), (CONTENT_DISPOSITION, disposition)], body).into_response()
}
