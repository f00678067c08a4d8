/**
 * The options of gh's commands beside `--repo` and `--jq`, from `gh help reference` of gh 2.102. One with `=` takes a
 * value. A later gh may add one that reads or writes a file, so any that is not listed is uncertain.
 */
export const GH_OPTIONS: Record<string, string> = {
  api: `--allow-escape-sequences --cache= -F= --field= -H= --header= --hostname= -i --include --input= -X= --method=
    --paginate -p= --preview= -f= --raw-field= --silent --slurp -t= --template= --verbose`,
  "auth/status": "-a --active -h= --hostname= --json= -t --show-token --template=",
  "auth/token": "-h= --hostname= -u= --user=",
  "cache/delete": "-a --all -r= --ref= --succeed-on-no-caches",
  "cache/list": "--json= -k= --key= -L= --limit= -O= --order= -r= --ref= -S= --sort= -t= --template=",
  "gist/create": "-d= --desc= -f= --filename= -p --public -w --web",
  "gist/list": "--filter= --include-content -L= --limit= --public --secret",
  "gist/view": "--allow-escape-sequences -f= --filename= --files -r --raw -w --web",
  "issue/close": "-c= --comment= --duplicate-of= -r= --reason=",
  "issue/comment": `--attach= -b= --body= -F= --body-file= --create-if-none --delete-last --edit-last -e --editor -w
    --web --yes`,
  "issue/create": `-a= --assignee= --attach= --blocked-by= --blocking= -b= --body= -F= --body-file= -e --editor -l=
    --label= -m= --milestone= --parent= -p= --project= --recover= -T= --template= -t= --title= --type= -w --web`,
  "issue/delete": "--yes",
  "issue/edit": `--add-assignee= --add-blocked-by= --add-blocking= --add-label= --add-project= --add-sub-issue=
    --attach= -b= --body= -F= --body-file= -m= --milestone= --parent= --remove-assignee= --remove-blocked-by=
    --remove-blocking= --remove-label= --remove-milestone --remove-parent --remove-project= --remove-sub-issue=
    --remove-type -t= --title= --type=`,
  "issue/list": `--app= -a= --assignee= -A= --author= --json= -l= --label= -L= --limit= --mention= -m= --milestone= -S=
    --search= -s= --state= -t= --template= --type= -w --web`,
  "issue/lock": "-r= --reason=",
  "issue/pin": "",
  "issue/reopen": "-c= --comment=",
  "issue/status": "--json= -t= --template=",
  "issue/unlock": "",
  "issue/unpin": "",
  "issue/view": "-c --comments --json= -t= --template= -w --web",
  "label/create": "-c= --color= -d= --description= -f --force",
  "label/delete": "--yes",
  "label/edit": "-c= --color= -d= --description= -n= --name=",
  "label/list": "--json= -L= --limit= --order= -S= --search= --sort= -t= --template= -w --web",
  "pr/checkout": "-b= --branch= --detach -f --force --recurse-submodules --worktree=",
  "pr/checks": "--fail-fast -i= --interval= --json= --required -t= --template= --watch -w --web",
  "pr/close": "-c= --comment= -d --delete-branch",
  "pr/comment": `--attach= -b= --body= -F= --body-file= --create-if-none --delete-last --edit-last -e --editor -w --web
    --yes`,
  "pr/create": `-a= --assignee= --attach= -B= --base= -b= --body= -F= --body-file= -d --draft --dry-run -e --editor -f
    --fill --fill-first --fill-verbose -H= --head= -l= --label= -m= --milestone= --no-maintainer-edit -p= --project=
    --recover= -r= --reviewer= -T= --template= -t= --title= -w --web`,
  "pr/diff": "--allow-escape-sequences --color= -e= --exclude= --name-only --patch -w --web",
  "pr/edit": `--add-assignee= --add-label= --add-project= --add-reviewer= --attach= -B= --base= -b= --body= -F=
    --body-file= -m= --milestone= --remove-assignee= --remove-label= --remove-milestone --remove-project=
    --remove-reviewer= -t= --title=`,
  "pr/list": `--app= -a= --assignee= -A= --author= -B= --base= -d --draft -H= --head= --json= -l= --label= -L= --limit=
    -S= --search= -s= --state= -t= --template= -w --web`,
  "pr/lock": "-r= --reason=",
  "pr/merge": `--admin -A= --author-email= --auto -b= --body= -F= --body-file= -d --delete-branch --disable-auto
    --match-head-commit= -m --merge -r --rebase -s --squash -t= --subject=`,
  "pr/ready": "--undo",
  "pr/reopen": "-c= --comment=",
  "pr/review": "-a --approve -b= --body= -F= --body-file= -c --comment -r --request-changes",
  "pr/status": "-c --conflict-status --json= -t= --template=",
  "pr/unlock": "",
  "pr/update-branch": "--rebase",
  "pr/view": "-c --comments --json= -t= --template= -w --web",
  "release/create": `--discussion-category= -d --draft --fail-on-no-commits --generate-notes --latest -n= --notes= -F=
    --notes-file= --notes-from-tag --notes-start-tag= -p --prerelease --target= -t= --title= --verify-tag`,
  "release/delete": "--cleanup-tag -y --yes",
  "release/download": `--allow-escape-sequences -A= --archive= --clobber -D= --dir= -O= --output= -p= --pattern=
    --skip-existing`,
  "release/edit": `--discussion-category= --draft --latest -n= --notes= -F= --notes-file= --prerelease --tag= --target=
    -t= --title= --verify-tag`,
  "release/list": "--exclude-drafts --exclude-pre-releases --json= -L= --limit= -O= --order= -t= --template=",
  "release/upload": "--clobber",
  "release/view": "--json= -t= --template= -w --web",
  "repo/archive": "-y --yes",
  "repo/clone": "--no-upstream -u= --upstream-remote-name=",
  "repo/delete": "--yes",
  "repo/edit": `--accept-visibility-change-consequences --add-topic= --allow-forking --allow-update-branch
    --default-branch= --delete-branch-on-merge -d= --description= --enable-advanced-security --enable-auto-merge
    --enable-discussions --enable-issues --enable-merge-commit --enable-projects --enable-rebase-merge
    --enable-secret-scanning --enable-secret-scanning-push-protection --enable-squash-merge --enable-wiki -h=
    --homepage= --remove-topic= --squash-merge-commit-message= --template --visibility=`,
  "repo/list": `--archived --fork --json= -l= --language= -L= --limit= --no-archived --source -t= --template= --topic=
    --visibility=`,
  "repo/view": "-b= --branch= --json= -t= --template= -w --web",
  "run/cancel": "--force",
  "run/delete": "",
  "run/download": "-D= --dir= -n= --name= -p= --pattern=",
  "run/list": `-a --all -b= --branch= -c= --commit= --created= -e= --event= --json= -L= --limit= -s= --status= -t=
    --template= -u= --user= -w= --workflow=`,
  "run/rerun": "-d --debug --failed -j= --job=",
  "run/view": `-a= --attempt= --exit-status -j= --job= --json= --log --log-failed -t= --template= -v --verbose -w
    --web`,
  "run/watch": "--compact --exit-status -i= --interval=",
  "search/code": `--extension= --filename= --json= --language= -L= --limit= --match= --owner= --size= -t= --template= -w
    --web`,
  "search/commits": `--author= --author-date= --author-email= --author-name= --committer= --committer-date=
    --committer-email= --committer-name= --hash= --json= -L= --limit= --merge --order= --owner= --parent= --sort= -t=
    --template= --tree= --visibility= -w --web`,
  "search/issues": `--app= --archived --assignee= --author= --closed= --commenter= --comments= --created= --include-prs
    --interactions= --involves= --json= --label= --language= -L= --limit= --locked --match= --mentions= --milestone=
    --no-assignee --no-label --no-milestone --no-project --order= --owner= --project= --reactions= --search-type=
    --sort= --state= --team-mentions= -t= --template= --updated= --visibility= -w --web`,
  "search/prs": `--app= --archived --assignee= --author= -B= --base= --checks= --closed= --commenter= --comments=
    --created= --draft -H= --head= --interactions= --involves= --json= --label= --language= -L= --limit= --locked
    --match= --mentions= --merged --merged-at= --milestone= --no-assignee --no-label --no-milestone --no-project
    --order= --owner= --project= --reactions= --review= --review-requested= --reviewed-by= --sort= --state=
    --team-mentions= -t= --template= --updated= --visibility= -w --web`,
  "search/repos": `--archived --created= --followers= --forks= --good-first-issues= --help-wanted-issues=
    --include-forks= --json= --language= --license= -L= --limit= --match= --number-topics= --order= --owner= --size=
    --sort= --stars= -t= --template= --topic= --updated= --visibility= -w --web`,
  "secret/list": "-a= --app= -e= --env= --json= -o= --org= -t= --template= -u --user",
  status: "-e= --exclude= -o= --org=",
  "variable/list": "-e= --env= --json= -o= --org= -t= --template=",
  "workflow/disable": "",
  "workflow/enable": "",
  "workflow/list": "-a --all --json= -L= --limit= -t= --template=",
  "workflow/run": "-F= --field= --json -f= --raw-field= -r= --ref=",
  "workflow/view": "-r= --ref= -w --web -y --yaml",
};
