//! What people are shown between two decisions, and at the end.

use ruleplay_catalog::{Input, with_game};
use ruleplay_core::scene::{Pile, Role, Scene};
use ruleplay_core::{Match, Rng, Status, Story, Viewer, random_move};

use crate::{bgl, bundled, first_scene, open, scenes};

/// Of each move of one random game, as the first seat sees it.
fn stories(input: &Input) -> Vec<Story> {
    with_game!(&open(input, None).game, game => {
        let (mut play, mut choices) = (Match::new(game, 1), Rng::choices(1));
        let mut stories = vec![play.story(Viewer::Seat(0))];
        while matches!(play.status(), Status::Playing(_)) && stories.len() < 120 {
            play.apply_shown(random_move(game, play.state(), &mut choices, &mut Vec::new()));
            stories.push(play.story(Viewer::Seat(0)));
        }
        stories
    })
}

fn beats(game: &str) -> Vec<Scene> {
    stories(&bundled(game)).into_iter().flat_map(|it| it.beats).map(|it| it.scene).collect()
}

fn pile<'a>(scene: &'a Scene, name: &str) -> &'a Pile {
    let mut piles = scene.panels.iter().flat_map(|panel| &panel.piles);
    piles.find(|it| it.name == name).unwrap_or_else(|| panic!("no {name}"))
}

fn told(story: &Story) -> Vec<String> {
    story.log().into_iter().map(|it| it.text).collect()
}

#[test]
fn the_last_card_of_a_trick_lies_on_the_table_before_it_is_swept_away() {
    let beats = beats("hearts");
    let full = beats.iter().filter(|it| pile(it, "trick").cards.len() == 4);
    assert!(full.count() >= 13);
    assert!(beats.iter().flat_map(Scene::handles).all(|it| it.moves.is_empty()));
}

#[test]
fn a_challenge_shows_the_dice_the_count_and_the_loser() {
    let stories = stories(&bundled("liars-dice"));
    let story = stories.iter().find(|it| it.beats.iter().any(|beat| beat.reveals())).unwrap();
    let text = told(story).join("\n");
    for part in [
        "Player 2 showed 5 Dice: ",
        "In all: ",
        "loses a die",
        "Player 1 has 4 Dice on Table: pips ",
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert!(!text.contains("Player 2 rolled"), "{text}");
}

#[test]
fn a_losing_roll_is_seen_before_the_next_player_rolls() {
    let fell = |scene: &&Scene| scene.log.iter().any(|it| it.text.ends_with("falls"));
    assert!(beats("cant-stop").iter().any(|it| fell(&it)));
}

#[test]
fn the_log_tells_what_changed_with_no_word_from_the_rules() {
    let rules = r#"GAME Toll PLAYERS 2 { coins = 0 }  FIELD Bridge  TOKEN Banner  SETUP { SPAWN Banner TO Bridge }
      RULES { CHOOSE { "Cross" { me.coins += 2  Bridge.token.owner = me.next } }  IF me.coins >= 4 { WIN }  END TURN }"#;
    let stories = stories(&bgl(rules));
    let grab = [
        r#"Player 1 chose "Cross""#,
        "A Banner of Player 1's on Bridge went to Player 2",
        "Player 1 gained 2 coins, and has 2",
    ];
    assert_eq!(told(&stories[1]), grab);
    assert_eq!(
        stories[3].outcome.scene.result.as_deref(),
        Some("Player 1 wins. Player 1 has 4 coins")
    );
}

#[test]
fn an_ending_marks_its_line_and_names_its_scores() {
    let won = scenes(&bundled("tic-tac-toe"), "a1 b1 a2 b2 a3", Viewer::Spectator).pop().unwrap();
    assert_eq!(won.explanation.as_deref(), Some("Player 1 has 3 in a row"));
    let line = won.boards[0].spots.iter().filter(|it| it.decisive);
    assert_eq!(line.map(|it| it.x).collect::<Vec<_>>(), [0.0; 3]);
    let end = stories(&bundled("kalah")).pop().unwrap().outcome.scene;
    assert!(end.explanation.unwrap().ends_with("Most seeds: Player 2 has 33, Player 1 has 15"));
}

#[test]
fn decks_are_drawn_as_the_rules_use_them_unless_a_look_says_otherwise() {
    let rules = |look: &str| {
        format!(
            r#"GAME Fair PLAYERS 2 {{ PROTECTED DECK hand  PUBLIC DECK bought }}
          CARD Ware {{ price = EACH 1 TO 20 }}  PRIVATE DECK stock {{ Ware }}  PUBLIC DECK stall {look}
          SETUP {{ DEAL 4 FROM stock TO stall  FOR EVERYONE {{ DEAL 2 FROM stock TO me.hand }} }}
          RULES {{ SELECT CARD AS c IN stall  MOVE CARD c TO me.bought  DEAL 1 FROM stock TO stall
            IF stock.cardCount == 0 {{ HIGHEST SUM(this.price FOR EACH CARD IN me.bought) WINS }}  END TURN }}"#
        )
    };
    let scene = first_scene(&rules(""));
    let roles = ["hand", "bought", "stock", "stall"].map(|name| pile(&scene, name).role);
    assert_eq!(roles, [Role::Hand, Role::Tableau, Role::Stack, Role::Row]);
    assert_eq!(pile(&first_scene(&rules("SHOWN AS TABLEAU")), "stall").role, Role::Tableau);
}

#[test]
fn a_board_has_gravity_sides_or_a_far_side_if_its_rules_do() {
    let start = |game| scenes(&bundled(game), "", Viewer::Seat(1)).remove(0);
    assert!(start("connect-four").boards[0].has_gravity && !start("go").boards[0].has_gravity);
    let seats: Vec<_> = start("hex").boards[0].sides.iter().map(|it| it.seat).collect();
    assert_eq!(seats, [0, 0, 1, 1]);
    let mut chess = start("chess");
    chess.face_viewer();
    assert_eq!((&*chess.boards[0].rows[0], &*chess.boards[0].columns[0]), ("1", "h"));
}
