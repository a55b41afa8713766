// The theme takes every file input for its own widget, and throws when one of ours changes.
window.fileInputUpdatePath = () => {};
