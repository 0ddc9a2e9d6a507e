//! A kit as a saved object of Tabletop Simulator, with the pictures that it refers to.

use std::io;
use std::path::Path;

use ruleplay_core::mark::marked_json;
use ruleplay_core::scene::{Kit, KitCard};
use ruleplay_draw::print::Printer;
use serde_json::{Map, Value, json};

/// A sheet has at most 10 by 7 cards, and at least 2 by 2.
const COLUMNS: usize = 10;
const ROWS: usize = 7;
/// A card of 63 mm is about 2.2 units wide, and a tile of the scale 1 is 2 units high.
const MM_TO_A_UNIT: f32 = 29.0;

/// For a name that any system takes.
pub fn file_stem(title: &str) -> String {
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    Vec::from_iter(words).join("-").to_lowercase().chars().take(50).collect()
}

/// It reads square brackets as markup.
fn plain(text: &str) -> String {
    text.replace('[', "(").replace(']', ")")
}

fn placed(x: f32, z: f32, scale: f32, is_face_down: bool) -> Value {
    json!({
        "posX": x, "posY": 1, "posZ": z, "rotX": 0, "rotY": 180, "rotZ": if is_face_down { 180 } else { 0 },
        "scaleX": scale, "scaleY": 1, "scaleZ": scale,
    })
}

struct Files<'a> {
    folder: &'a Path,
    all: Vec<(String, Vec<u8>)>,
}

impl Files<'_> {
    /// Returns its address. The game takes a path there as it is, with no escapes.
    fn add(&mut self, name: String, bytes: Vec<u8>) -> io::Result<String> {
        let path = std::path::absolute(self.folder.join(&name))?;
        self.all.push((name, bytes));
        Ok(format!("file:///{}", path.to_string_lossy().trim_start_matches('/')))
    }
}

/// Each with its name in `folder`.
pub fn files(
    kit: &Kit,
    printer: &mut Printer,
    folder: &Path,
) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut files = Files { folder, all: Vec::new() };
    let (mut objects, mut x) = (decks(kit, printer, &mut files)?, 0.0);
    let tile = |url: &str, shape: u8, place: Value| {
        let image = json!({ "ImageURL": url, "CustomTile": { "Type": shape, "Thickness": 0.1, "Stretch": true } });
        json!({ "Name": "Custom_Tile", "Transform": place, "CustomImage": image })
    };
    for (board, number) in kit.scene.boards.iter().zip(1..) {
        let (image, millimetres) = printer.board(board)?;
        let width = millimetres / MM_TO_A_UNIT;
        let height = width * image.height() as f32 / image.width() as f32;
        let url = files.add(format!("board-{number}.png"), image.png())?;
        objects.push(tile(
            &url,
            0,
            placed(x + width / 2.0, 3.0 + height / 2.0, height / 2.0, false),
        ));
        x += width + 1.0;
    }
    for (token, number) in kit.tokens.iter().zip(1_u16..) {
        let url = files.add(format!("token-{number}.png"), printer.token(token)?.png())?;
        let (x, mut disc) =
            (f32::from(number - 1) * 3.0, tile(&url, 2, placed(0.0, 0.0, 0.35, false)));
        disc["Nickname"] = plain(&token.title).into();
        let discs = vec![disc; token.copies];
        objects.push(json!({ "Name": "Bag", "Nickname": plain(&token.title), "Transform": placed(x, -4.0, 0.7, false), "ContainedObjects": discs }));
    }
    let about = json!({ "Name": "Notecard", "Nickname": plain(&kit.scene.title), "Description": plain(&kit.about.join("\n")), "Transform": placed(-5.0, 0.0, 1.0, false) });
    objects.push(about);
    let saved = json!({ "SaveName": plain(&kit.scene.title), "ObjectStates": objects });
    let name = format!(
        "{}.json",
        Some(file_stem(&kit.scene.title)).filter(|it| !it.is_empty()).unwrap_or("game".to_owned())
    );
    files.all.push((name, marked_json(&serde_json::to_string_pretty(&saved)?).into_bytes()));
    Ok(files.all)
}

/// A card's id is 100 times the number of its sheet, and its place there.
fn decks(kit: &Kit, printer: &mut Printer, files: &mut Files) -> io::Result<Vec<Value>> {
    if kit.cards.is_empty() {
        return Ok(Vec::new());
    }
    let back = files.add("back.png".to_owned(), printer.card(None)?.png())?;
    let mut cards: Vec<(&KitCard, Value)> = Vec::new();
    for (sheet, number) in Vec::from_iter(&kit.cards).chunks(COLUMNS * ROWS).zip(1_usize..) {
        let columns = sheet.len().clamp(2, COLUMNS);
        let rows = sheet.len().div_ceil(columns).max(2);
        let url = files.add(
            format!("cards-{number}.png"),
            printer.card_sheet(sheet, (columns, rows))?.png(),
        )?;
        let source = json!({ "FaceURL": url, "BackURL": back, "NumWidth": columns, "NumHeight": rows, "BackIsHidden": true, "UniqueBack": false });
        cards.extend(sheet.iter().enumerate().map(|(at, &card)| {
            let text = plain(card.face.caption.as_deref().unwrap_or_default());
            let object = json!({
                "Name": "Card", "CardID": number * 100 + at, "Nickname": plain(&card.title), "Description": text,
                "Transform": placed(0.0, 0.0, 1.0, true), "CustomDeck": { number.to_string(): source },
            });
            (card, object)
        }));
    }
    let deck = |(cards, at): (&[(&KitCard, Value)], u16)| {
        let all: Vec<_> = cards
            .iter()
            .flat_map(|(card, object)| std::iter::repeat_n(object, card.copies))
            .collect();
        let sheets: Map<_, _> = cards
            .iter()
            .filter_map(|it| it.1["CustomDeck"].as_object())
            .flatten()
            .map(|it| (it.0.clone(), it.1.clone()))
            .collect();
        let ids: Vec<_> = all.iter().map(|it| &it["CardID"]).collect();
        // It has no deck of one.
        let mut deck = match all[..] {
            [only] => only.clone(),
            _ => {
                json!({ "Name": "DeckCustom", "Nickname": plain(&cards[0].0.deck), "DeckIDs": ids, "CustomDeck": sheets, "ContainedObjects": all })
            }
        };
        deck["Transform"] = placed(f32::from(at) * 3.0, 0.0, 1.0, true);
        deck
    };
    Ok(cards.chunk_by(|a, b| a.0.deck == b.0.deck).zip(0..).map(deck).collect())
}
