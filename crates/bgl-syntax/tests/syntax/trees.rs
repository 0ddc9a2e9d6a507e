//! Correct texts give the right trees.

use ruleplay_bgl_syntax::ast::*;
use ruleplay_bgl_syntax::parse;

use crate::{bundled_games, declaring, in_rules, tree};

/// An expression with every node in square brackets.
fn shape(expr: &Expr) -> String {
    let all = |parts: &[Expr]| parts.iter().map(shape).collect::<Vec<_>>().join(" ");
    match &expr.kind {
        ExprKind::Int(value) => value.to_string(),
        ExprKind::Name(name) => name.text.clone(),
        ExprKind::Call { name, arguments } => format!("[{} {}]", name.text, all(arguments)),
        ExprKind::Path { root, steps } => format!("[{} +{}]", shape(root), steps.len()),
        ExprKind::Negate(inner) => format!("[- {}]", shape(inner)),
        ExprKind::Not(inner) => format!("[not {}]", shape(inner)),
        ExprKind::And(parts) => format!("[and {}]", all(parts)),
        ExprKind::Or(parts) => format!("[or {}]", all(parts)),
        ExprKind::Arithmetic { first, rest } => {
            let rest: String = rest.iter().map(|(op, e)| format!(" {op:?} {}", shape(e))).collect();
            format!("[{}{rest}]", shape(first))
        }
        ExprKind::Compare { negated, left, comparison, right } => {
            let mark = if *negated { "!" } else { "" };
            format!("[{} {mark}{comparison:?} {}]", shape(left), shape(right))
        }
        ExprKind::Conditional { condition, then, otherwise } => {
            format!("[if {} {} {}]", shape(condition), shape(then), shape(otherwise))
        }
        other => panic!("{other:?}"),
    }
}

fn actions(text: &str) -> Vec<ActionKind> {
    tree(&in_rules(text)).rules.actions.into_iter().map(|action| action.kind).collect()
}

#[test]
fn bundled_games_have_no_diagnostics() {
    let games = bundled_games();
    assert!(games.len() >= 17);
    for text in games {
        assert_eq!(parse(&text).diagnostics, [], "{text}");
    }
}

#[test]
fn expressions_group_as_the_grammar_says() {
    for (text, expected) in [
        ("a OR b AND c OR d", "[or a [and b c] d]"),
        ("NOT a == b", "[a !Equal b]"),
        ("NOT (a) !== b", "[a !NotEqual b]"),
        ("NOT (a === b)", "[not [a Equal b]]"),
        ("NOT NOT a < b", "[not [a !Less b]]"),
        ("NOT a AND b", "[and [not a] b]"),
        ("a * b - -3 - - c", "[[a Multiply b] Subtract -3 Subtract [- c]]"),
        ("a + b * c % d - e / f", "[a Add [b Multiply c Remainder d] Subtract [e Divide f]]"),
        ("(a + b) * c", "[[a Add b] Multiply c]"),
        ("a -1", "[a Subtract 1]"),
        ("-2147483648 <= 2147483647", "[-2147483648 LessOrEqual 2147483647]"),
        ("f(1, g(x)).a[1, 2].b", "[[f 1 [g x]] +3]"),
        ("MIN(a, MAX(-1, b)) + ABS(a)", "[[MIN a [MAX -1 b]] Add [ABS a]]"),
        ("(IF a > b THEN a ELSE b % 2)", "[if [a Greater b] a [b Remainder 2]]"),
        ("^LINE /* c */ >= // c\n größe_名前", "[LINE GreaterOrEqual größe_名前]"),
        ("स्थिति\u{a0}==\u{3000}e\u{301}", "[स्थिति Equal e\u{301}]"),
    ] {
        let game = tree(&declaring(&format!("DEFINE d = {text}")));
        let [Declaration::Define(define)] = &game.declarations[..] else { panic!() };
        assert_eq!(shape(&define.body), expected);
    }
}

#[test]
fn else_and_its_like_go_to_the_nearest_action() {
    let [ActionKind::If { branches, otherwise: None }] = &actions("IF a IF b WIN ELSE LOSE")[..]
    else {
        panic!()
    };
    assert!(matches!(branches[0].1.actions[0].kind, ActionKind::If { otherwise: Some(_), .. }));

    let nested = actions("SELECT AS a WHEN NONE SELECT AS b OTHERWISE WIN");
    let [ActionKind::Decide { when_none: Some(inner), otherwise: None, .. }] = &nested[..] else {
        panic!()
    };
    assert!(matches!(inner.actions[0].kind, ActionKind::Decide { otherwise: Some(_), .. }));
}

#[test]
fn a_long_else_if_chain_is_flat() {
    let chain = actions(&format!("IF a {{ }} {} ELSE WIN", "ELSE IF a { } ".repeat(999)));
    let [ActionKind::If { branches, otherwise: Some(_) }] = &chain[..] else { panic!() };
    assert_eq!(branches.len(), 1000);
}

#[test]
fn both_forms_of_roll() {
    let rolls = actions("ROLL 2 1-6 AS x  ROLL 2 - 1 TO 6 AS me.x").into_iter().map(|roll| {
        let ActionKind::Roll { dice, low, high, target } = roll else { panic!() };
        (dice.map(|dice| dice.value), shape(&low), shape(&high), target.element.is_some())
    });
    assert_eq!(
        rolls.collect::<Vec<_>>(),
        [
            (Some(2), "1".into(), "6".into(), false),
            (None, "[2 Subtract 1]".into(), "6".into(), true)
        ]
    );
}

#[test]
fn spans_cover_an_action_without_its_blocks() {
    let text = in_rules(
        "WHILE (x < 3) { WIN }  SELECT AS a.b WHERE c WHEN NONE WIN  CHOOSE { \"a\" { } }  B[1].c.d += 2",
    );
    let rules = tree(&text).rules;
    let heads: Vec<_> = rules.actions.iter().map(|action| &text[action.span.range()]).collect();
    assert_eq!(heads, ["WHILE (x < 3)", "SELECT AS a.b WHERE c", "CHOOSE", "B[1].c.d += 2"]);
    let ActionKind::Assign { target, operator, .. } = &rules.actions[3].kind else { panic!() };
    assert_eq!(&text[target.element.as_ref().unwrap().span.range()], "B[1].c");
    assert_eq!(*operator, Some(Operator::Add));
}

#[test]
fn a_message_has_parts_with_exact_spans() {
    let text = in_rules(r#"SAY "é\"\\\{x} { me . ^score }{n}\n""#);
    let ActionKind::Say { parts, .. } = &tree(&text).rules.actions[0].kind else { panic!() };
    let parts = parts.iter().map(|part| match part {
        SayPart::Text(plain) => plain.clone(),
        SayPart::Value(value) => format!("{} at {}", shape(value), &text[value.span.range()]),
    });
    assert_eq!(parts.collect::<Vec<_>>(), ["é\"\\{x} ", "[me +1] at me . ^score", "n at n", "\n"]);
}

#[test]
fn line_ends_mean_nothing() {
    let game =
        tree("\u{feff}GAME\rT PLAYERS 2 // c\r-\r\n4 TOKEN A \"two\r\nlines\" RULES{x\n.y\n=1}");
    assert_eq!((game.players.fewest.value, game.players.most.value), (2, 4));
    let [Declaration::Token(token)] = &game.declarations[..] else { panic!() };
    assert_eq!(token.look.caption.as_ref().unwrap().value, "two\nlines");
    assert_eq!(game.rules.actions.len(), 1);
}

#[test]
fn names_that_look_like_words_are_names() {
    let text = "IF not(a) AND count(where) == any  select = and  FOR everyone { }  \
                SELECT as AS in  MOVE TOKEN token TO to  DEAL all FROM from TO is";
    assert_eq!(actions(text).len(), 5);
}
