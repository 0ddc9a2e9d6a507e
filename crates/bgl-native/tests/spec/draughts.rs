//! The bundled draughts follows the rules of the game.

use ruleplay_bgl::{BglGame, Settings, State};
use ruleplay_core::{Game, Rng};

use crate::both_engines::{Both, engines};
use crate::bundled::text;

/// Each side has its pieces, such as `Man c3`, in place of the usual twelve.
fn position(red: &str, white: &str, draw_after: i32) -> Both {
    let spawns = |pieces: &str| {
        let spawn = |piece: &str| {
            let (kind, field) = piece.split_once(' ').unwrap();
            format!("SPAWN {kind} TO Board[{}, {}] ", field.as_bytes()[0] - b'a' + 1, &field[1..])
        };
        pieces.split(", ").map(spawn).collect::<String>()
    };
    let text = text("draughts")
        .replace("DO lineUp(1, 3)", &spawns(red))
        .replace("DO lineUp(6, 8)", &spawns(white));
    Both::of(&text, &Settings { options: vec![("drawAfter".into(), draw_after)], players: None })
}

/// A whole move is all the decisions until the other player must decide.
fn count_whole_moves(game: &BglGame, state: &State, counts: &mut [u64]) {
    let mut moves = Vec::new();
    game.legal_moves(state, &mut moves);
    for mv in moves {
        let mut next = state.clone();
        game.apply(&mut next, mv, &mut Rng::chance(0));
        let is_whole = usize::from(game.status(&next) != game.status(state));
        counts[0] += is_whole as u64;
        if counts.len() > is_whole {
            count_whole_moves(game, &next, &mut counts[is_whole..]);
        }
    }
}

#[test]
fn whole_moves_have_the_published_counts() {
    let published = [7, 49, 302, 1469, 7361, 36768, 179740];
    for (game, depth) in engines(&text("draughts"), &Settings::default()).iter().zip([4, 7]) {
        let mut counts = vec![0; depth];
        count_whole_moves(game, &game.start(&mut Rng::chance(0)), &mut counts);
        assert_eq!(counts, published[..depth]);
    }
}

#[test]
fn crowning_ends_the_move_and_a_king_jumps_backwards() {
    let mut table = position("Man b6", "Man c7, Man e7, Man h8", 40);
    assert_eq!(table.play("@b6 d8").mover(), 2);
    assert_eq!(table.play("@h8 g7 @d8").legal(), "f6");
    assert_eq!(table.play("f6").legal(), "h8");
    assert_eq!(table.play("h8").results(), "win loss");
}

#[test]
fn a_man_does_not_jump_backwards() {
    assert_eq!(position("Man d4", "Man c3, Man h8", 40).play("@d4").legal(), "c5 e5");
}

#[test]
fn whoever_cannot_move_loses_even_on_the_last_quiet_move() {
    assert_eq!(position("Man g1, Man h4", "Man h2", 40).play("@h4 g5").results(), "win loss");
    let mut table = position("King b2", "King a3, King c3, King d4", 1);
    assert_eq!(table.play("@b2 a1 @a3 b2").results(), "loss win");
}

#[test]
fn only_quiet_moves_of_kings_lead_to_a_draw() {
    let mut table = position("King a1, Man g1", "King h8", 2);
    assert_eq!(table.play("@a1 b2 @h8 g7 @g1 h2 @g7 h8 @b2 a1 @h8 g7").mover(), 1);
    assert_eq!(table.play("@a1 b2").results(), "draw draw");
}
