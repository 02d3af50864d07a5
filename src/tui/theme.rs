//! Styles, from assets/theme.toml.

use std::collections::HashMap;

use anyhow::{Context, Result};
use ratatui::style::{Color, Modifier, Style};
use serde::Deserialize;

use crate::model::TokenKind;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Element {
    Bar,
    Border,
    Pinned,
    TopLine,
    Focus,
    Key,
    Notice,
    Cursor,
    Related,
    Selected,
    Match,
    Removed,
    Added,
    RemovedSign,
    AddedSign,
    MovedSign,
}

#[derive(Deserialize)]
struct File {
    tokens: HashMap<TokenKind, String>,
    screen: HashMap<Element, String>,
    plain: HashMap<Element, String>,
}

pub(super) struct Theme {
    tokens: HashMap<TokenKind, Style>,
    screen: HashMap<Element, Style>,
}

impl Theme {
    pub(super) fn load(in_colour: bool) -> Result<Self> {
        let mut file: File = toml::from_str(include_str!("../../assets/theme.toml"))?;
        if !in_colour {
            file.screen.extend(file.plain);
        }
        Ok(Self {
            tokens: styles(file.tokens, in_colour)?,
            screen: styles(file.screen, in_colour)?,
        })
    }

    pub(super) fn token(&self, kind: impl Into<Option<TokenKind>>) -> Style {
        kind.into().and_then(|kind| self.tokens.get(&kind).copied()).unwrap_or_default()
    }

    pub(super) fn faint(&self) -> Style {
        self.token(TokenKind::Faint)
    }

    pub(super) fn of(&self, element: Element) -> Style {
        self.screen.get(&element).copied().unwrap_or_default()
    }
}

fn styles<Key: Eq + std::hash::Hash>(
    table: HashMap<Key, String>,
    in_colour: bool,
) -> Result<HashMap<Key, Style>> {
    table.into_iter().map(|(key, words)| Ok((key, style(&words, in_colour)?))).collect()
}

fn style(words: &str, in_colour: bool) -> Result<Style> {
    let (mut style, mut is_background) = (Style::new(), false);
    for word in words.split_whitespace() {
        match word {
            "on" => is_background = true,
            "bold" => style = style.add_modifier(Modifier::BOLD),
            "dim" => style = style.add_modifier(Modifier::DIM),
            "underline" => style = style.add_modifier(Modifier::UNDERLINED),
            "reverse" => style = style.add_modifier(Modifier::REVERSED),
            _ => {
                let colour: Color =
                    word.parse().with_context(|| format!("`{word}` in the theme"))?;
                *(if is_background { &mut style.bg } else { &mut style.fg }) =
                    in_colour.then_some(colour);
            }
        }
    }
    Ok(style)
}
