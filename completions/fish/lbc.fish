# Completes lbc, lbrun and lbsh. The words, machine names included, come from 'lbc complete'.

function __lbsh_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l lbc (string replace -r '[^/]*$' lbc -- $words[1])
    command -q $lbc; or return
    set -l found ($lbc complete $words "$word" 2>/dev/null)
    switch "$found[1]"
        case :files
            __fish_complete_path "$word"
        case :hosts
            __fish_print_hostnames
        case ':command *'
            set -e words[1..(string split ' ' -- $found[1])[2]]
            complete -C (string join ' ' -- (string escape -- $words) "$word")
        case '*'
            string join \n -- $found
    end
end

for program in lbc lbrun lbsh
    complete -c $program -e
    complete -c $program -f -a '(__lbsh_complete)'
end
