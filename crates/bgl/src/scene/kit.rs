//! All the parts of a game, as they would be printed.

use std::collections::{BTreeMap, HashMap};

use ruleplay_core::Seat;
use ruleplay_core::scene::{Fact, Kit, KitCard, KitToken, Piece};

use super::{Plan, Stage};
use crate::Rules;
use crate::sight::{CardView, Shown, TokenView, View};
use crate::titles::{card_title, name_title, spaced};

/// By kind and owner: one such token, how many there are at the start, and the most that play has needed.
type Supply = BTreeMap<(usize, Option<Seat>), (TokenView, usize, usize)>;

/// `starts` and `positions` are the referee's views of some games.
pub(crate) fn kit(
    rules: &Rules,
    plan: &Plan,
    starts: &[View],
    positions: impl Iterator<Item = View>,
) -> Kit {
    let start = View { offers: Vec::new(), picked: Vec::new(), ..starts[0].clone() };
    let is_setup_fixed = starts.iter().all(|it| it.fields == start.fields);
    let (mut supply, mut dice) = (Supply::new(), BTreeMap::new());
    let mut note = |view: &View, is_start: bool| {
        let mut counts = HashMap::<_, usize>::new();
        for (_, token) in view.tokens() {
            let count = counts.entry((token.kind, token.owner)).or_default();
            *count += 1;
            let (_, first, most) =
                supply.entry((token.kind, token.owner)).or_insert_with(|| (token.clone(), 0, 0));
            (*first, *most) = (*first + usize::from(is_start), *count.max(most));
        }
        for roll in view.latest.iter().filter(|it| it.is_roll) {
            if let (Some(name), &Ok(Shown::Number { number, names: None })) =
                (&roll.name, &roll.value)
            {
                let (low, high) = dice.entry(name.clone()).or_insert((number, number));
                (*low, *high) = (number.min(*low), number.max(*high));
            }
        }
    };
    note(&start, true);
    positions.for_each(|view| note(&view, false));
    let stage = Stage::new(rules, plan, &start);
    let range = rules.player_range();
    let audience = match (*range.start(), *range.end(), rules.world.players) {
        (1, 1, _) => "For one player".to_owned(),
        (least, most, _) if least == most => format!("For {most} players"),
        (least, most, players) => {
            format!("For {least} to {most} players; these parts are for {players}")
        }
    };
    let rolls = dice
        .iter()
        .map(|(name, (low, high))| Fact::new(name_title(name), format!("{low} to {high}")));
    let tallies = [
        ("Rolls", rolls.collect()),
        ("For the table", stage.grouped_facts(start.variables.iter().filter(|it| it.can_change))),
        (
            "For each player",
            stage.grouped_facts(start.players[0].iter().filter(|it| it.can_change)),
        ),
    ];
    let mut kit = Kit {
        audience,
        about: Vec::new(),
        cards: stage.kit_cards(),
        tokens: stage.kit_tokens(supply),
        dice: stage.kit_dice(),
        tallies: tallies.into_iter().filter(|it| !it.1.is_empty()).collect(),
        scene: stage.scene.clone(),
    };
    // Tiles that make a board as they are laid need none under them.
    let is_fixed = |board: Option<usize>| board.is_none_or(|it| !rules.looks.growing.contains(&it));
    for map in plan.maps.iter().filter(|map| stage.is_worth_drawing(map) && is_fixed(map.board)) {
        let mut board = stage.board(map);
        board.pieces.retain(|it| is_setup_fixed && !it.is_card());
        board.spots.iter_mut().filter(|_| !is_setup_fixed).for_each(|it| it.values.clear());
        kit.scene.boards.push(board);
    }
    kit
}

impl Stage<'_> {
    fn kit_cards(&self) -> Vec<KitCard> {
        let world = &self.rules.world;
        let look = |card: usize| (world.cards[card].kind, &world.cards[card].each);
        let views: HashMap<_, _> = self.view.cards().map(|it| (look(it.face), it)).collect();
        let (mut cards, mut places) = (Vec::<KitCard>::new(), HashMap::new());
        for deck in &world.decks {
            let name = name_title(&deck.name);
            let name = if deck.owner.is_some() { format!("each {name}") } else { name };
            for card in deck.cards.clone() {
                let at = *places.entry((name.clone(), look(card))).or_insert(cards.len());
                if at == cards.len() {
                    let mut view = CardView::clone(views[&look(card)]);
                    // A counter that starts at nothing is no part of the print.
                    view.attributes.retain(|it| {
                        !it.can_change
                            || matches!(it.value, Shown::Number { number, .. } if number != 0)
                    });
                    let (title, face) = (card_title(self.rules, card), self.face(&view));
                    cards.push(KitCard { title, deck: name.clone(), face, copies: 0 });
                }
                cards[at].copies += 1;
            }
        }
        cards
    }

    fn kit_tokens(&self, supply: Supply) -> Vec<KitToken> {
        let token = |((kind, owner), (mut view, first, most)): <Supply as IntoIterator>::Item| {
            let declared = &self.rules.world.token_kinds[kind];
            view.attributes.retain(|it| !it.can_change);
            // Other games may need more than the few that were played.
            let needed = if most > first { most + most / 4 } else { most }.min(declared.limit);
            let whose = |seat: Seat| format!("Player {}'s ", seat + 1);
            let title = owner.map(whose).unwrap_or_default() + &spaced(&declared.name);
            let field = self.rules.world.real_fields.iter().next().unwrap_or_default();
            KitToken {
                title,
                piece: Piece { marked: false, ..self.piece(&view, field, 0) },
                copies: needed,
            }
        };
        supply.into_iter().map(token).collect()
    }

    fn kit_dice(&self) -> Vec<(String, Vec<Fact>)> {
        let lists = self.rules.looks.dice.iter().map(|&list| &self.rules.world.name_lists[list]);
        lists
            .map(|it| {
                (
                    spaced(&it.name),
                    it.members.iter().map(|face| Fact::new("", spaced(face))).collect(),
                )
            })
            .collect()
    }
}
