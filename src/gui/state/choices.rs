//! The targets on show and the options, which hold for the whole window.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::command::Direction;
use crate::{Options, Target, Targets};

/// What a new user sees. Where the chips lack room, the last provider and the last client go into their menu.
const FIRST_SHOWN: [&str; 11] = [
    "gemini",
    "gemini-json",
    "anthropic",
    "openai",
    "openai-strict",
    "vertex",
    "claude-code",
    "codex",
    "gemini-cli",
    "opencode:gemini",
    "litellm:gemini",
];

pub struct Choices {
    pub known: Targets,
    /// The files that added to those, in the order of their loading.
    pub profiles: Vec<PathBuf>,
    pub routes: Vec<Target>,
    /// The portable list, at first for the usual targets and routes.
    pub portable: Option<Target>,
    /// The one that the proxy serves by default.
    pub usual_portable: Option<Target>,
    /// Never empty.
    pub shown: Vec<Target>,
    /// One of `shown`.
    pub target: Target,
    /// They end with the open tools.
    pub options: Options,
}

impl Choices {
    /// Starts from remembered ids, and passes over those that are not known.
    pub fn new(known: Targets, profiles: Vec<PathBuf>, shown_ids: &[String], target_id: Option<&str>) -> Self {
        let mut shown: Vec<_> = shown_ids.iter().filter_map(|id| known.get(id).ok()).collect();
        if shown.is_empty() {
            // A stored target needs no stored list, where it was among those that an earlier version showed at first.
            let added = known.added().iter().map(Target::id);
            let ids: IndexSet<_> = FIRST_SHOWN.into_iter().chain(added).chain(target_id).collect();
            shown = ids.into_iter().filter_map(|id| known.get(id).ok()).collect();
        }
        let target = shown.iter().find(|target| Some(target.id()) == target_id).unwrap_or(&shown[0]).clone();
        let portable = known.portable(&[]).ok();
        Self {
            routes: known.routes(),
            usual_portable: portable.clone(),
            portable,
            profiles,
            known,
            shown,
            target,
            options: Options::default(),
        }
    }

    pub fn providers(&self) -> impl Iterator<Item = &Target> {
        self.shown.iter().filter(|target| !target.is_route())
    }

    pub fn clients(&self) -> impl Iterator<Item = &Target> {
        self.shown.iter().filter(|target| target.is_route())
    }

    /// The targets on show as their chips stand.
    pub fn in_order(&self) -> impl Iterator<Item = &Target> {
        self.providers().chain(self.clients())
    }

    pub fn short_title<'t>(&self, target: &'t Target) -> &'t str {
        short_title(target, self.shown.iter())
    }

    /// The target with this id, as the user has set it up.
    pub fn get(&self, id: &str) -> Option<Target> {
        let at_hand = self.shown.iter().chain(&self.portable).find(|target| target.id() == id);
        at_hand.cloned().or_else(|| self.known.get(id).ok())
    }

    /// The targets with these remembered ids, or else the current one.
    pub fn to_export(&self, ids: &[String]) -> Vec<Target> {
        let targets: Vec<_> = ids.iter().filter_map(|id| self.get(id)).collect();
        if targets.is_empty() { vec![self.target.clone()] } else { targets }
    }

    pub fn is_shown(&self, target: &Target) -> bool {
        is_among(target, &self.shown)
    }

    /// `known` has the profile at `path`. That may replace a target which others rest on, so all are made anew.
    pub fn add_profile(&mut self, known: Targets, path: PathBuf) {
        let renewed = |target: &Target| known.get(target.id()).unwrap_or_else(|_| target.clone());
        let members: Vec<_> = self.portable.iter().flat_map(Target::members).map(renewed).collect();
        self.shown = self.shown.iter().map(renewed).collect();
        self.select(renewed(&self.target));
        self.set_members(&members);
        self.routes = known.routes();
        self.usual_portable = known.portable(&[]).ok();
        self.known = known;
        self.profiles.push(path);
    }

    /// A target takes the place of one with the same id. A new one comes first, where no view is short of room.
    pub fn show(&mut self, target: &Target) {
        match self.shown.iter_mut().find(|shown| shown.id() == target.id()) {
            Some(shown) => *shown = target.clone(),
            None => self.shown.insert(0, target.clone()),
        }
    }

    /// The last target on show stays.
    pub fn hide(&mut self, target: &Target) {
        if self.shown.iter().all(|shown| shown.id() == target.id()) {
            return;
        }
        self.shown.retain(|shown| shown.id() != target.id());
        if self.target.id() == target.id() {
            self.target = self.shown[0].clone();
        }
    }

    /// The last member stays.
    pub fn set_members(&mut self, members: &[Target]) {
        let Some(list) = Target::portable(members).ok().filter(|_| !members.is_empty()) else { return };
        if self.target.id() == list.id() {
            self.target = list.clone();
        }
        if self.is_shown(&list) {
            self.show(&list);
        }
        self.portable = Some(list);
    }

    pub fn select(&mut self, target: Target) {
        self.show(&target);
        self.target = target;
    }

    pub fn step(&mut self, direction: Direction) {
        let targets: Vec<_> = self.in_order().collect();
        let position = targets.iter().position(|shown| **shown == self.target).unwrap_or(0);
        self.target = targets[direction.step_round(position, targets.len())].clone();
    }
}

/// A client goes by its own name, unless `shown` has it with another provider.
pub fn short_title<'t, 's>(target: &'t Target, shown: impl Iterator<Item = &'s Target>) -> &'t str {
    let Some(route) = target.route() else { return target.title() };
    let mut routes = shown.filter_map(Target::route);
    if routes.any(|other| other.client == route.client && other.id != route.id) {
        target.title()
    } else {
        &route.client
    }
}

/// By its id, since a target that was made twice does not equal itself.
pub fn is_among(target: &Target, list: &[Target]) -> bool {
    list.iter().any(|other| other.id() == target.id())
}

pub fn ids(targets: &[Target]) -> Vec<String> {
    targets.iter().map(|target| target.id().to_owned()).collect()
}

/// Takes `target` out of a list of ticked targets, or adds it at the end.
pub fn toggle(ticked: &mut Vec<Target>, target: &Target) {
    if is_among(target, ticked) {
        ticked.retain(|other| other.id() != target.id());
    } else {
        ticked.push(target.clone());
    }
}
