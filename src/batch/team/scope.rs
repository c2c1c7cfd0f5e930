//! The rules that hold in each folder. A folder's files are read once, and handed down.

use std::{
    collections::HashMap,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use super::{
    attributes::GitAttributes,
    config::{self, BadConfig, Config},
    editorconfig::{self, EditorConfig},
};
use crate::{batch::repository::Repository, settings::Settings};

/// Scopes by their folder, as a path spells it.
type Scopes = HashMap<OsString, Arc<Scope>>;

#[derive(Default)]
pub struct Team(Mutex<Scopes>);

#[derive(Clone, Default)]
struct Scope {
    real: PathBuf,
    /// The nearest comes last.
    editorconfigs: Vec<Arc<EditorConfig>>,
    /// From the `.gitattributes` files, and then with the repository's own file, which outranks them.
    attributes: [Arc<GitAttributes>; 2],
    /// The repository's top folder and its own file.
    own_attributes: Option<Arc<(PathBuf, PathBuf)>>,
    /// Only the nearest counts.
    config: Option<Result<Arc<Config>, BadConfig>>,
}

impl Team {
    /// Whether a `mojiscope.toml` leaves out what a walk has met.
    pub fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        self.config_for(path).is_some_and(|(config, real)| config.excludes(&real, is_folder, false))
    }

    /// Whether it leaves out the file, or a folder that holds it.
    pub fn excludes_on_the_way(&self, file: &Path) -> bool {
        self.config_for(file).is_some_and(|(config, real)| config.excludes(&real, false, true))
    }

    pub fn bad_config(&self, file: &Path) -> Option<BadConfig> {
        self.scope_of(file)?.0.config.as_ref()?.as_ref().err().cloned()
    }

    /// The user's settings, with what the rules say of this file.
    pub fn settings_for(&self, file: &Path, bytes: &[u8], usual: &Arc<Settings>) -> Arc<Settings> {
        let mut settings = usual.clone();
        let Some((scope, name)) = self.scope_of(file) else { return settings };
        let real = scope.real.join(name);
        let charset = || scope.editorconfigs.iter().rev().find_map(|config| config.charset_of(&real));
        if let Some(required) =
            scope.attributes[1].required(&real, bytes).or_else(|| editorconfig::required(charset()?))
        {
            Arc::make_mut(&mut settings).require(required);
        }
        if let Some(Ok(config)) = &scope.config {
            config.apply(&real, Arc::make_mut(&mut settings));
        }
        settings
    }

    fn config_for(&self, path: &Path) -> Option<(Arc<Config>, PathBuf)> {
        let (scope, name) = self.scope_of(path)?;
        Some((scope.config.clone()?.ok()?, scope.real.join(name)))
    }

    fn scope_of<'a>(&self, path: &'a Path) -> Option<(Arc<Scope>, &'a OsStr)> {
        let mut scopes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Some((scope(&mut scopes, path.parent()?), path.file_name()?))
    }
}

/// Goes by the folder above where it can, since resolving each path anew takes time in the square of its depth.
fn scope(scopes: &mut Scopes, folder: &Path) -> Arc<Scope> {
    if let Some(known) = scopes.get(folder.as_os_str()) {
        return known.clone();
    }
    let found = match folder.parent().zip(folder.file_name()).filter(|_| !folder.is_symlink()) {
        Some((above, name)) => scope(scopes, above).enter(name).into(),
        None => match Path::new(".").join(folder).canonicalize() {
            Ok(real) if real.parent().is_some() => scope(scopes, &real),
            Ok(root) => Scope::default().enter(root.as_os_str()).into(),
            Err(_) => Arc::default(),
        },
    };
    scopes.insert(folder.into(), Arc::clone(&found));
    found
}

impl Scope {
    fn enter(&self, name: &OsStr) -> Self {
        let real = self.real.join(name);
        let mut inner = Self { real: real.clone(), ..self.clone() };
        if let Some(config) = EditorConfig::in_folder(&real) {
            inner.editorconfigs.retain(|_| !config.is_root);
            inner.editorconfigs.push(config.into());
        }
        let repository = Repository::at(&real);
        if let Some(repository) = &repository {
            inner.attributes = Default::default();
            inner.own_attributes = Some((real.clone(), repository.attributes_file()).into());
        }
        let more = inner.attributes[0].with(&real.join(".gitattributes"), &real).map(Arc::new);
        if let Some(tracked) = more.or_else(|| repository.map(|_| Arc::default())) {
            let all = inner.own_attributes.as_deref().and_then(|(top, file)| tracked.with(file, top));
            inner.attributes = [tracked.clone(), all.map_or(tracked, Arc::new)];
        }
        if real.join(config::FILE_NAME).is_file() {
            inner.config = Some(Config::read(&real).map(Arc::new));
        }
        inner
    }
}
