// There is no Go here. This file keeps `./...` out of node_modules, where some packages ship Go files.
module omplens/editors/vscode
