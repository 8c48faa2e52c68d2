pub(super) mod city;
pub(super) mod galaxy;
pub(super) mod gallery;
pub(super) mod game;
pub(super) mod orbit;
pub(super) mod particles;
pub(super) mod viewer;
