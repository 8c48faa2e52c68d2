//! A window of the overlay that a user's closure fills.

use egui::{Context, Id, Ui, Window};
use frameweave_jobs::contain_panic;

use crate::schedule::Contained;
use crate::{App, Result};

type Show = Box<dyn FnMut(&mut Ui, &App) -> Result<()>>;

pub(super) struct Panel {
    /// egui's id for the window. It comes from the panel's index, since titles may repeat.
    id: Id,
    title: String,
    /// The user's closure, or the panic message once it has panicked.
    show: Result<Contained<Show>, String>,
}

impl Panel {
    pub(super) fn new(index: usize, title: &str, show: Show) -> Self {
        Self {
            id: Id::unique(("frameweave panel", index)),
            title: title.into(),
            show: Ok(Contained::new(show)),
        }
    }

    pub(super) fn show(&mut self, context: &Context, app: &App) {
        let window = Window::new(self.title.as_str()).id(self.id).default_width(220.0);
        window.fade_in(false).show(context, |ui| {
            let failure = match &mut self.show {
                Ok(show) => match contain_panic(|| show(ui, app)) {
                    Ok(outcome) => outcome.err().map(|error| error.to_string()),
                    Err(message) => {
                        log::error!("the panel {:?} panicked: {message}", self.title);
                        self.show = Err(message);
                        None
                    }
                },
                Err(message) => Some(format!("This panel panicked: {message}")),
            };
            if let Some(failure) = failure {
                ui.colored_label(ui.visuals().error_fg_color, failure);
            }
        });
    }
}
