//! `play`, as a person at a terminal meets it.

use serde_json::json;

use crate::Desk;
use crate::play_by_lines::SECRETS;
use crate::terminal::{CTRL_C, CTRL_L, CTRL_R, CTRL_Z, DOWN, ENTER, RIGHT, Terminal, UP};

#[test]
fn baba_is_won_with_arrows_and_letters() {
    let desk = Desk::new();
    let mut terminal = Terminal::start(&desk, "play baba --save game.json");
    terminal.shows("baba is you").press("h").shows("Hint: ↑ up, to win in 6 moves.");
    terminal.press("a").shows("Move 1").press("z").shows("Taken back.").shows("Start");
    terminal.press(RIGHT).press("d").press(UP).press("D").press(RIGHT).press("s").shows("You win");
    terminal.press("q").exits(0).shows("You win after 6 moves.");
    assert_eq!(desk.read_json("game.json")["moves"], json!([">", ">", "^", ">", ">", "V"]));
}

#[test]
fn a_board_game_is_won_by_cursor_mouse_and_typing() {
    let desk = Desk::new();
    let mut terminal = Terminal::start(&desk, "play tic-tac-toe --seats human --save game.json");
    terminal.shows("Enter plays a1").press(UP).shows("Enter plays a2");
    terminal.press(RIGHT).shows("Enter plays b2").press(ENTER).shows("Player 2 to move");
    terminal.press("b2").press(ENTER).shows("`b2` is not a legal move here");
    terminal
        .press("A3")
        .press(ENTER)
        .shows("Move 2")
        .shows("Enter plays")
        .shows("Player 1 to move");
    terminal.press("\x1b[<0;24;10M").shows("Move 3");
    terminal.press("c").shows("Enter plays c2").press(DOWN).press(UP).press(ENTER).shows("Move 4");
    terminal.press("a1").press(ENTER).shows("Move 5").press("a2\r").shows("Move 6");
    terminal.press("b1\r").shows("Player 1 wins").press(CTRL_C).exits(0);
    let moves = &desk.read_json("game.json")["moves"];
    assert_eq!([&moves[0], &moves[1], &moves[2], &moves[6]], ["b2", "a3", "c1", "b1"]);
}

#[test]
fn a_duel_is_played_to_its_end_against_a_bot() {
    let desk = Desk::new();
    let line =
        "play format-war --set scale=2 --seats human,greedy --seed 1 --pace 1 --save game.json";
    let mut terminal = Terminal::start(&desk, line);
    let counter = |text: &str| text.lines().next().unwrap_or_default().to_owned();
    let is_asked = |text: &str| text.contains("pick a live byte") && text.contains("Enter plays");
    let mut last = String::new();
    while !terminal.text().contains(" wins") {
        terminal.until("a turn", |text| {
            text.contains(" wins")
                || (is_asked(text) && counter(text) != last && counter(text).contains("saved"))
        });
        last = counter(&terminal.text());
        terminal.press(ENTER);
    }
    terminal.press(CTRL_C).exits(0).shows("wins after");
    desk.run("run game.json --json").has(json!({ "status": "over" }));
}

#[test]
fn a_game_is_saved_after_each_move_and_goes_on_after_a_crash() {
    let desk = Desk::new();
    let mut terminal = Terminal::start(&desk, "play pig --seats human --seed 4 --save game.json");
    terminal.shows("Hold ]").click("Hold").shows("Move 1").press("roll\r").shows("Move 2");
    drop(terminal);
    assert_eq!(desk.read_json("game.json")["moves"], json!(["hold", "roll"]));

    let mut terminal = Terminal::start(&desk, "play game.json");
    terminal.shows("Move 2").shows("Player 2 rolled").press(CTRL_R).shows("Restarted.");
    assert_eq!(desk.read_json("game.json")["moves"], json!(["hold", "roll"]));
    terminal.press(CTRL_Z).shows("Move 2").press(CTRL_Z).shows("Move 1").press(CTRL_C).exits(0);
    terminal.shows("ruleplay play game.json");
    assert_eq!(desk.read_json("game.json")["moves"], json!(["hold"]));
}

#[test]
fn a_take_back_undoes_the_bots_reply_too() {
    let desk = Desk::new();
    let mut terminal = Terminal::start(&desk, "play connect-four --seats human,random --pace 0");
    terminal.shows("Enter plays").press(ENTER).shows("Move 2").press(CTRL_Z).shows("Start");
    terminal.press("?").shows("Hint: try ").press(CTRL_C).exits(0).shows("Stopped after 0 moves.");
}

#[test]
fn secrets_wait_for_the_hand_over() {
    let desk = Desk::new().with("g.bgl", SECRETS);
    let mut terminal = Terminal::start(&desk, "play g.bgl --seats human");
    let has_sent = |terminal: &Terminal| {
        ["Apple", "Banana", "Cherry"]
            .map(|it| String::from_utf8_lossy(&terminal.bytes).contains(it))
    };
    terminal.shows("Hand over to Player 1").press("?").shows("only on your move");
    assert_eq!(has_sent(&terminal), [false; 3]);
    terminal.press(ENTER).shows("Apple").shows("Enter plays").press("peek\r").shows("Cherry");
    terminal.shows("Press Enter to go on").press(ENTER);
    terminal.shows("Press Enter to hide this").press(ENTER).shows("Hand over to Player 2");
    assert_eq!(has_sent(&terminal), [true, false, true]);
    terminal.until("no secret", |text| !text.contains("Apple") && !text.contains("Cherry"));

    terminal.bytes.clear();
    terminal.press(ENTER).shows("Banana").press(CTRL_L).shows("back to the game").press("x");
    terminal.shows("Enter plays").press("pass\r").shows("Hand over to Player 1");
    terminal.press(CTRL_Z).shows("Hand over to Player 2").press(CTRL_C).exits(0);
    assert_eq!(has_sent(&terminal), [false, true, false]);
}

#[test]
fn the_clock_runs_otherwise_or_else_loses_the_game() {
    let rules = r#"GAME G PLAYERS 2 RULES {
        CHOOSE { "Go" { } } OTHERWISE { SAY "Dozed off" }  CHOOSE { "Go on" { } } }"#;
    let desk = Desk::new().with("g.bgl", rules);
    let mut terminal = Terminal::start(&desk, "play g.bgl --clock 0.05 --save game.json");
    terminal.shows("Player 2 wins").shows("Dozed off").press(CTRL_C).exits(0);
    assert_eq!(desk.read_json("game.json")["moves"], json!(["timeout", "timeout"]));
    desk.run("run game.json --json").has(json!({ "reason": "timeout" }));
}

#[test]
fn a_signal_or_a_fault_gives_the_terminal_back() {
    let desk = Desk::new()
        .with("g.bgl", "GAME G PLAYERS 1 RULES { CHOOSE { \"Go\" { x = 0\nx = 1 / x } } }");
    for (name, number) in [("HUP", 1), ("INT", 2), ("QUIT", 3), ("TERM", 15)] {
        Terminal::start(&desk, "play g.bgl").shows("Enter plays").signal(name).exits(128 + number);
    }
    let mut terminal = Terminal::start(&desk, "play g.bgl");
    terminal.shows("Enter plays").press(ENTER).shows("faulted at line 2").press(CTRL_C).exits(1);
    terminal.shows("g.bgl:2:");
}

#[test]
fn a_slow_bot_holds_up_no_key() {
    let mut terminal = Terminal::start(&Desk::new(), "play hex --seats mcts:3600s,human");
    terminal.shows("thinking").press(CTRL_C).exits(0);
}

#[test]
fn without_colour_everything_can_still_be_told_apart() {
    let desk = Desk::new();
    let is_coloured = |terminal: &Terminal| {
        let cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
        let mut cells = cells.filter_map(|(row, column)| terminal.screen().cell(row, column));
        cells.any(|cell| [cell.fgcolor(), cell.bgcolor()] != [vt100::Color::Default; 2])
    };
    assert!(is_coloured(Terminal::start(&desk, "play pig").shows("quit")));
    let mut terminal =
        Terminal::start_with(&desk, "play breakthrough --seats human", &[("NO_COLOR", "1")]);
    terminal.shows("O♟").shows("[X♟]").shows(">X♟<").shows("quit");
    terminal.press("b2\r").shows("(X♟)").shows(">·<").shows(" + ");
    assert!(!is_coloured(&terminal));
}

#[test]
fn any_size_of_window_is_survived_and_a_large_board_scrolls() {
    let desk = Desk::new();
    let mut terminal = Terminal::start(&desk, "play hex --set size=40 --seats human");
    terminal
        .shows("Enter plays a1")
        .press("an40")
        .shows("Enter plays an40")
        .shows("◀")
        .shows(">·<");
    terminal.resize(5, 19).shows("Enlarge the window").press(CTRL_L).press(CTRL_L);
    terminal.resize(8, 20).shows("Player 1 to move").resize(50, 200).shows("Enter plays an40");
    terminal.press(ENTER).shows("Player 2 to move").press(CTRL_C).exits(0);
}

#[test]
fn captions_cannot_command_the_terminal() {
    let caption = "\x1b]0;x\x07\x1b[?1049l<&>";
    let rules = format!(
        "GAME G PLAYERS 1 FIELD f \"{caption}\" RULES {{ SAY \"{caption}\" CHOOSE {{ SELECT \"{caption}\" FIELD AS g {{ }} \"{caption}\" {{ }} }} }}"
    );
    let desk = Desk::new().with("g.bgl", rules);
    let mut terminal = Terminal::start(&desk, "play g.bgl");
    terminal.shows("Enter plays").shows("[?1049l<&>").press("\t").press(ENTER).shows("Move 1");
    assert!(terminal.screen().alternate_screen() && !terminal.bytes.contains(&7));
}
