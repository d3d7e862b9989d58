# Bash completion for npuscope. Commands, options and their choices are read from --help, so they match it.
_npuscope() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} commands help choices=
    commands=$("$1" --lang en --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
    if grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        help=$("$1" "${COMP_WORDS[1]}" --lang en --help)
    else
        help=$("$1" --lang en --help)
    fi
    if [[ $before == --format ]]; then
        choices=$(grep -e '^ *--format' <<<"$help" | grep -owE 'text|json|csv|md|xlsx' | sort -u)
    elif [[ $before == --* && $word != -* ]]; then
        choices=$(grep -F -- "  $before " <<<"$help" | sed -n 's/.*{\(.*\)}.*/\1/p' | tr , ' ')
    elif [[ $word == -* ]]; then
        choices=$(sed -n 's/^  \(-[a-z],\)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
    elif ((COMP_CWORD == 1)); then
        choices=$commands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _npuscope npuscope
