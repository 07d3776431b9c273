# Completion for riffle(1). The program itself knows its commands, their options and a flow's steps.
# shellcheck shell=bash

_riffle() {
    local cur words cword word line quoted asked=()
    _init_completion -n =: || return

    for word in "${words[@]:1:cword}"; do
        if [[ $word == --*=* ]]; then
            asked+=("${word%%=*}")
            word=${word#*=}
        fi
        # shellcheck disable=SC2034 # _filedir reads it.
        cur=$word
        # Quotes come off without the shell evaluating anything in them.
        word=${word#[\"\']}
        word=${word%[\"\']}
        word=${word//\\/}
        asked+=("${word/#\~\//$HOME/}")
    done

    while IFS= read -r line; do
        case $line in
        :flows) _filedir riffle ;;
        :files) _filedir ;;
        :folders) _filedir -d ;;
        *)
            printf -v quoted %q "$line"
            COMPREPLY+=("$quoted")
            ;;
        esac
    done < <("${1/#\~\//$HOME/}" --complete "${asked[@]}" 2>/dev/null)
}

complete -F _riffle riffle
