//! The user's cargo workspace.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow};
use cargo_metadata::{MetadataCommand, Target};

/// The workspace around the current folder.
pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's target folder.
    pub target_dir: PathBuf,
    /// The members.
    pub packages: Vec<Package>,
}

/// A member of the workspace.
pub struct Package {
    pub name: String,
    /// The folder of its manifest.
    pub dir: PathBuf,
    pub targets: Vec<Target>,
    /// Whether it depends on `healing-locator` directly.
    pub heals: bool,
}

impl Workspace {
    /// Asks cargo about the workspace around the current folder.
    pub fn current() -> Result<Self> {
        Self::of_manifest(None)
    }

    /// Asks cargo about the workspace of a `Cargo.toml`, or without one of the current folder.
    pub fn of_manifest(manifest: Option<&Path>) -> Result<Self> {
        let mut command = MetadataCommand::new();
        if let Some(manifest) = manifest {
            command.manifest_path(manifest);
        }
        let metadata = command.no_deps().exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => anyhow!(
                "cargo cannot read the workspace: {}\nRun this inside the package that holds your tests.",
                stderr.trim().trim_start_matches("error: ")
            ),
            other => anyhow!("cannot run cargo: {other}\nInstall Rust, or put cargo on PATH."),
        })?;
        let packages = metadata.packages.into_iter().map(|package| Package {
            name: package.name.to_string(),
            dir: package.manifest_path.parent().map(PathBuf::from).unwrap_or_default(),
            heals: package.dependencies.iter().any(|dependency| dependency.name == "healing-locator"),
            targets: package.targets,
        });
        Ok(Self {
            root: metadata.workspace_root.into(),
            target_dir: metadata.target_directory.into(),
            packages: packages.collect(),
        })
    }

    /// The member with this name.
    pub fn package(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name == name)
    }

    /// The innermost member around the current folder.
    pub fn current_package(&self) -> Option<&Package> {
        let here = env::current_dir().ok()?;
        let around = self.packages.iter().filter(|package| here.starts_with(&package.dir));
        around.max_by_key(|package| package.dir.as_os_str().len())
    }
}
