//! Reads the declarations: players, options, names and fields.

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::explain::grouped;
use ruleplay_bgl_ir::limits;
use ruleplay_bgl_ir::world::{Board, Field, Location, NameList, Shape, TokenKind, World};
use ruleplay_bgl_syntax::ast::{self, Declaration, OptionValues};
use ruleplay_core::{Diagnostic, closest};

use super::stock;
use super::symbols::{Symbol, Symbols};
use crate::diagnostics::Diagnostics;
use crate::settings::Settings;

/// The world still lacks its holes and its tokens' limits, which depend on expressions.
pub(super) fn declare<'a>(
    game: &'a ast::Game,
    settings: &Settings,
    report: &mut Diagnostics,
) -> (World, Symbols<'a>) {
    let mut world = World::default();
    world.name.clone_from(&game.name.text);
    world.players = player_count(&game.players, settings.players, report);
    world.everyone_stays = world.players <= 2;
    let mut symbols = Symbols { players: world.players, ..Symbols::default() };
    declare_options(game, settings, &mut symbols, report);
    game.players.setups.iter().for_each(|setup| check_look(&setup.look, report));
    for declaration in &game.declarations {
        declare_one(declaration, &mut world, &mut symbols, report);
    }
    link_named_fields(&mut world, &symbols, report);
    world.real_fields = Bits::of(world.fields.len(), 0..world.fields.len());
    stock::declare_cards_and_decks(game, &mut world, &mut symbols, report);
    world.number_elements();
    (world, symbols)
}

fn player_count(players: &ast::Players, asked: Option<usize>, report: &mut Diagnostics) -> usize {
    let (fewest, most) = (players.fewest.value, players.most.value);
    let span = players.fewest.span.to(players.most.span);
    if fewest < 1 || most > limits::PLAYERS as i32 {
        report.error(span, format!("a game has from 1 to {} players", limits::PLAYERS));
    } else if fewest > most {
        let error = Diagnostic::error(span, "the smaller number of players must come first");
        report.add(error.hint(format!("write `PLAYERS {most}-{fewest}`")));
    } else if let Some(asked) = asked {
        if (fewest as usize..=most as usize).contains(&asked) {
            return asked;
        }
        let allowed = match (fewest, most) {
            (1, 1) => "1 player".to_owned(),
            _ if fewest == most => format!("{most} players"),
            _ => format!("{fewest} to {most} players"),
        };
        report.error(span, format!("this game is for {allowed}, not {asked}"));
    }
    fewest.clamp(1, limits::PLAYERS as i32) as usize
}

fn declare_options<'a>(
    game: &'a ast::Game,
    settings: &Settings,
    symbols: &mut Symbols<'a>,
    report: &mut Diagnostics,
) {
    for declaration in &game.declarations {
        let Declaration::Option { name, default, values, .. } = declaration else { continue };
        let value = settings.option(&name.text).unwrap_or(default.value);
        check_option(name, *values, [default.value, value], report);
        symbols.switches.extend((*values == OptionValues::YesOrNo).then(|| name.text.clone()));
        if symbols.values.declare(name, Symbol::Option(value), report) {
            symbols.options.push((name.text.clone(), value));
        }
    }
    let known: Vec<&str> = symbols.options.iter().map(|(name, _)| name.as_str()).collect();
    for (name, _) in settings.options.iter().filter(|(name, _)| !known.contains(&name.as_str())) {
        let error = Diagnostic::error(None, format!("this game has no option `{name}`"));
        report.add(match closest(name, known.iter().copied()) {
            None if known.is_empty() => error.hint("it has no options at all"),
            None => error.hint(format!("its options are `{}`", known.join("`, `"))),
            near => error.suggest(near),
        });
    }
}

fn check_option(name: &ast::Name, values: OptionValues, taken: [i32; 2], report: &mut Diagnostics) {
    let (range, allowed) = match values {
        OptionValues::Any => return,
        OptionValues::YesOrNo => (0..=1, "`true` or `false`".to_owned()),
        OptionValues::Between(least, most) => {
            (least.value..=most.value, format!("from {} to {}", least.value, most.value))
        }
    };
    if let Some(value) = taken.iter().find(|value| !range.contains(value)) {
        report
            .error(name.span, format!("the option `{}` must be {allowed}, not {value}", name.text));
    }
}

fn declare_one<'a>(
    declaration: &'a Declaration,
    world: &mut World,
    symbols: &mut Symbols<'a>,
    report: &mut Diagnostics,
) {
    match declaration {
        Declaration::Names { name, members } => {
            let list = world.name_lists.len() as u32;
            symbols.name_lists.declare(name, list, report);
            if members.len() > limits::NUMBERS {
                let most = grouped(limits::NUMBERS);
                report.error(name.span, format!("a `NAMES` list can have at most {most} names"));
            }
            for ((member, look), number) in members.iter().zip(1..) {
                check_look(look, report);
                symbols.values.declare(member, Symbol::Name { list, number }, report);
            }
            let members = members.iter().map(|(member, _)| member.text.clone()).collect();
            world.name_lists.push(NameList { name: name.text.clone(), members });
        }
        Declaration::Die { name, faces } => declare_die(name, faces, world, symbols, report),
        Declaration::Token(token) => {
            check_colour(&token.look, report);
            if world.token_kinds.len() == limits::TOKEN_KINDS {
                let message =
                    format!("a game can have at most {} kinds of token", limits::TOKEN_KINDS);
                report.give_up(Diagnostic::error(token.name.span, message));
            } else if symbols.token_kinds.declare(&token.name, world.token_kinds.len(), report) {
                world.token_kinds.push(TokenKind { name: token.name.text.clone(), limit: 0 });
                symbols.tokens.push(token);
            }
        }
        Declaration::Field(field) => {
            check_look(&field.look, report);
            let index = world.fields.len();
            if has_room(world, 1, &field.name, report)
                && symbols.values.declare(&field.name, Symbol::Field(index), report)
            {
                world.fields.push(Field::new(Location::Named(field.name.text.clone())));
                symbols.fields.push((field, index));
            }
        }
        Declaration::Board(board) => declare_board(board, world, symbols, report),
        Declaration::Card(card) => check_colour(&card.look, report),
        Declaration::Define(define) => {
            symbols.values.declare(&define.name, Symbol::Define(define), report);
        }
        Declaration::Action(action) => drop(symbols.actions.declare(&action.name, action, report)),
        _ => {}
    }
}

fn declare_die<'a>(
    name: &'a ast::Name,
    faces: &'a [ast::Expr],
    world: &mut World,
    symbols: &mut Symbols<'a>,
    report: &mut Diagnostics,
) {
    if !(1..=limits::ENTRIES).contains(&faces.len()) {
        let error = Diagnostic::error(
            name.span,
            format!("a die has from 1 to {} faces, not {}", limits::ENTRIES, faces.len()),
        );
        report.add(error.hint("list each face, as in `DIE Attack { Hit Hit Miss }`"));
    }
    symbols.dice.declare(name, (world.name_lists.len() as u32, faces), report);
    let members = faces.iter().map(|face| {
        face.as_int().map_or(face.as_name().unwrap_or_default().to_owned(), |it| it.to_string())
    });
    world.name_lists.push(NameList { name: name.text.clone(), members: members.collect() });
}

fn declare_board<'a>(
    board: &'a ast::Board,
    world: &mut World,
    symbols: &mut Symbols<'a>,
    report: &mut Diagnostics,
) {
    check_look(&board.look, report);
    let mut size = |size| symbols.size_from(1, size, report);
    let shape = match &board.shape {
        ast::Shape::Grid { hex, width, height, .. } => {
            Shape::Grid { hex: *hex, width: size(width), height: size(height) }
        }
        ast::Shape::Track { ring, length } => Shape::Track { ring: *ring, length: size(length) },
    };
    let mut declared = Board { name: board.name.text.clone(), first: 0, shape, owner: None };
    let ((width, height), index) = (declared.extent(), world.boards.len());
    let copies = if board.is_per_player { world.players } else { 1 };
    let is_new = has_room(
        world,
        (width as u64 * height as u64).saturating_mul(copies as u64),
        &board.name,
        report,
    ) && match board.is_per_player {
        true => symbols.own_boards.declare(&board.name, index, report),
        false => symbols.values.declare(&board.name, Symbol::Board(index), report),
    };
    for seat in (0..copies).filter(|_| is_new) {
        (declared.first, declared.owner) =
            (world.fields.len(), board.is_per_player.then_some(seat));
        world.fields.resize(declared.fields().end, Field::new(Location::Board(index + seat)));
        world.boards.push(declared.clone());
        symbols.boards.push(board);
    }
}

fn has_room(world: &World, more: u64, name: &ast::Name, report: &mut Diagnostics) -> bool {
    let total = world.fields.len() as u64 + more;
    if total > limits::FIELDS as u64 {
        let message = format!("with `{}` the game has {} fields", name.text, grouped(total));
        let limit = format!("a game can have at most {} fields", grouped(limits::FIELDS));
        report.give_up(Diagnostic::error(name.span, message + ", which is too many").hint(limit));
    }
    total <= limits::FIELDS as u64
}

fn link_named_fields(world: &mut World, symbols: &Symbols, report: &mut Diagnostics) {
    for &(field, index) in &symbols.fields {
        let neighbours = &mut world.fields[index].neighbours;
        for name in &field.neighbours {
            if let Some(Symbol::Field(neighbour)) = symbols.values.get(&name.text) {
                neighbours.push(neighbour as u32);
            } else if !report.excuses(&name.text) && !report.has_given_up() {
                let fields = symbols.fields.iter().map(|(field, _)| field.name.text.as_str());
                let error =
                    Diagnostic::error(name.span, format!("no `FIELD` is called `{}`", name.text));
                report.add(match closest(&name.text, fields) {
                    None if field.is_link => {
                        error.hint(format!("declare it, as in `FIELD {} AT 1, 2`", name.text))
                    }
                    None => error.hint(format!(
                        "a name alone is a neighbour; an attribute needs a value, as in `{} = 0`",
                        name.text
                    )),
                    near => error.suggest(near),
                });
            }
        }
        match neighbours[..] {
            [from, to] if field.is_link && from != to => {
                world.fields[index].ends = Some([from, to]);
                [from, to]
                    .into_iter()
                    .for_each(|end| world.fields[end as usize].neighbours.push(index as u32));
            }
            [_, _] if field.is_link => {
                report.error(field.name.span, "a link must join two different fields")
            }
            _ => {}
        }
    }
    for &(_, index) in &symbols.fields {
        world.fields[index].neighbours.sort_unstable();
        world.fields[index].neighbours.dedup();
    }
}

fn check_look(look: &ast::Look, report: &mut Diagnostics) {
    check_colour(look, report);
    if let Some(image) = &look.image {
        report.error(image.span, "only a card or a token can have an `IMAGE`");
    }
}

fn check_colour(look: &ast::Look, report: &mut Diagnostics) {
    let Some(color) = &look.color else { return };
    let names = || csscolorparser::NAMED_COLORS.keys().copied();
    let is_known = match color.value.strip_prefix('#') {
        Some(digits) => digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()),
        None => names().any(|name| name.eq_ignore_ascii_case(&color.value)),
    };
    if !is_known {
        let error = Diagnostic::error(color.span, format!("\"{}\" is not a colour", color.value));
        report.add(match closest(&color.value, names()) {
            None => error.hint("write a CSS name such as \"tomato\", or \"#rrggbb\""),
            Some(near) => {
                error.hint(format!("did you mean `{near}`?")).change_to(&format!("\"{near}\""))
            }
        });
    }
}
