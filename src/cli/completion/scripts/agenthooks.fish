# Completion of agenthooks for fish. Where the executable offers nothing, it completes file names.
function __agenthooks_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l typed (commandline -ct)
    set -l plain (string unescape -- "$typed")
    set -l candidates (command agenthooks __complete $words "$plain" 2>/dev/null)
    if set -q candidates[1]
        printf '%s\n' $candidates
    else
        __fish_complete_path "$typed"
    end
end
complete -c agenthooks -f -a '(__agenthooks_complete)'
