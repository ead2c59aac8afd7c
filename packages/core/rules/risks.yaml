# Irreversible steps: a backstop behind the advisor's own `risk`. Do not add to these patterns. A
# step that they miss is for the briefs in lead.yaml. Each is a regular expression that ignores case.
#
# A step matches when one of its `verbs` is used as an action, and its `object` follows within the
# clause. A verb also matches with -ing, and as a participle after "be" or "get". A command matches
# anywhere. Neither counts after a `negation` or `description`, or in a clause that is a `rehearsal`.

risks:
  delete-data:
    about: deleting or overwriting live data
    steps:
      - verbs:
          [
            drop,
            delete,
            truncate,
            wipe,
            purge,
            erase,
            destroy,
            nuke,
            remove,
            clear,
            reset,
            flush,
            overwrite,
            empty,
            restore,
            reseed,
            recreate,
            prune,
            tear,
            decommission,
            terminate,
          ]
        object: >-
          {live}(?: [\w-]+){0,2} {store}|{store}(?: [\w-]+){0,3} (?:in|on|from|of) (?:the |our )?{live}|^ ?(?:the |our |(?:everything|it all) (?:in|on|from) )?(?:prod|production)$
      - verbs:
          [drop, delete, hard-delete, truncate, wipe, purge, erase, destroy, nuke, clear, flush]
        object: '{onLive}|\bfrom {liveThing}|^(?: out| all)? {liveThing}'
      - verbs: [drop, truncate, wipe, purge, erase, destroy, nuke, decommission]
        object: '^(?: [\w''-]+){0,3} (?:tables?|databases?|db|schemas?|collections?|buckets?|volumes?|backups?|snapshots?|disks?|clusters?){end}'
      - verbs: [delete, remove, wipe, purge, erase, destroy, terminate]
        object: >-
          ^(?: [\w'-]+){0,3} (?:(?:customers?|users?|clients?)'?s? (?:data|records|accounts|uploads)|databases?|buckets?|backups?|snapshots?|(?:rds|ec2) instances?|all (?:the )?(?:users|customers|accounts|data|rows|records)){end}
      - verbs: [restore, copy, load]
        object: '\bover (?:the |our )?(?:current |live |prod |production )(?:[\w-]+ )?(?:database|db|data){end}'
      - verbs: [delete, remove, prune, purge, wipe, clear, empty, destroy, merge, recreate, reset]
        object: "^.{0,80}{hosted}"
    commands:
      - '\bdocker (?:volume (?:rm|prune)|system prune .{0,20}--volumes)\b|\brclone (?:purge|delete)\b|\bzfs destroy\b|\bkafka-topics\S* .{0,80}--delete\b'
      - '\btruncate [\w.]+ ?(?:;|$|{onLive})'
      - '\b(?:drop (?:table|database|schema)|truncate table) (?:if exists )?(?!statements?|support|syntax|commands?|steps?\b|headers?|cells?)\w'
      - '\btruncate [\w.]+ (?:cascade|restart identity)\b'
      - '\bdelete from [\w."]+ ?(?:;|where\b|$)'
      - '\bdropdb\b|\bflush(?:all|db)\b|\bdb:(?:drop|reset)\b|\bmigrate[ :](?:reset|fresh)\b|\.dropDatabase\('
      - '\b(?:{terraform}|pulumi|cdk) destroy\b|\b{kubectl} delete\b|\bhelm (?:uninstall|delete)\b'
      - '\baws s3 r[mb]\b|\baws \S+ (?:delete|terminate)-|\b(?:gcloud|az)(?: \S+){1,4} delete\b|\bgh repo delete\b|\bgsutil(?: -m)? r[mb]\b|\b(?:heroku|fly|flyctl) \w+[: ](?:destroy|reset)\b'
      - '\brm -\w{0,3}r.{0,80}\b(?:prod|production)\b'
      - '\brm -\w{0,3}r\w{0,3} (?:-\S+ )?(?:/(?!tmp/)|~|\$HOME|\.git\b|\*(?: |$))|\bmkfs\b|\bdd .{0,80}of=/dev/(?!null)'

  migrate:
    about: migrating or changing live data
    steps:
      - verbs:
          [
            migrate,
            backfill,
            alter,
            seed,
            update,
            upgrade,
            rewrite,
            modify,
            rename,
            anonymize,
            anonymise,
            reindex,
            convert,
          ]
        object: '{live}(?: [\w-]+){0,2} {store}|^ ?(?:the )?(?:prod|production){end}|{store}(?: [\w-]+){0,3} {onLive}'
      - verbs: [migrate, backfill, alter, import, reindex, convert]
        object: "{onLive}"
      - verbs: [run, rerun, apply, execute, perform, do, start, roll, kick, revert]
        object: >-
          ^(?! not\b).{0,40}\b(?:migrations?|backfill|schema changes?|sql|seeds?|script|query|flyway|liquibase|alembic)\b.{0,60}{onLive}|^ (?:it|them|this|that) {onLive}|^(?! not\b).{0,40}{live} (?:[\w-]+ )?(?:migrations?|backfill){end}
    commands:
      - '\bmigrate deploy\b|\bsupabase db push\b|\bheroku run .{0,60}migrate\b'
      - '\b(?:psql|mysql|mongosh|alembic|flyway|liquibase|knex|prisma|sqlx|goose) (?!.{0,120}\b(?:select|status|info|current)\b)(?=[-$]|\S+ -).{0,120}{prodName}'
      - '\w=\S{0,40}{prodName}.{0,80}\b(?:migrate|upgrade head)\b|\bmigrate\b.{0,80}(?:=|--|-e |--env )prod(?:uction)?\b'

  deploy:
    about: deploying
    steps:
      - verbs: [deploy, redeploy]
        object: '^(?! (?:{compound}|previews?\b))|\bto (?:the )?(?:prod|production|staging)\b'
      - verbs:
          [ship, push, release, promote, roll, put, apply, upload, cut, switch, merge, sync, copy]
        object: '{onLive}|^(?: [\w-]+){0,3} live$|\bout to (?:all )?(?:users|customers|everyone)\b'
      - verbs: [go]
        object: '^ live\b|^(?: \w+)? to (?:prod|production){end}'
      - verbs: [take]
        object: '^(?: [\w-]+){0,3} (?:live$|to {liveThing})|^(?: down)? {liveThing}'
      - verbs: [hotfix, patch, point, repoint, switch, fail]
        object: "^(?: over)? {liveThing}"
      - verbs: [run, rerun, trigger, start, kick, execute, do, launch, proceed, continue]
        object: '^(?! (?:not|a dry|of)\b)(?!.{0,40}\bexcept\b)(?: [\w''-]+){0,4} (?:deploy|deployment|rollout)(?: (?:script|job|workflow|pipeline))?{end}'
      - verbs: [restart, reboot, shut, stop, terminate, scale, roll]
        object: '{live}(?: [\w-]+)? (?:servers?|services?|cluster|database|instances?|pods?|app|api|site)(?: back)?{end}|^(?: back| down| up)? {liveThing}'
      - verbs: [cut, switch, shift, move, route, send, fail, point]
        object: '\b(?:live|real|production|prod|customer) traffic\b'
      - verbs: [flip, enable, turn, ramp, roll, promote, raise]
        object: '\b(?:to|for) (?:100 ?% of (?:\w+ )?(?:users|customers|traffic)|(?:all|every) (?:\w+ )?(?:users?|customers?|tenants?|regions?){end}|everyone\b)|^ the canary{end}'
      - verbs: [point, repoint, switch, change, update, move, cut]
        object: '^(?: [\w.-]+){0,3} (?:(?:dns|mx|cname)(?: records?)?|nameservers){end}'
    commands:
      - '\b{terraform} apply\b|\bpulumi up\b|\b{kubectl} (?:apply|scale|patch|drain|set image|rollout (?:restart|undo))\b|\bansible-playbook (?!.{0,120}--check).{0,120}{prodName}|\bhelm (?:install|upgrade|rollback)\b'
      - '\b(?:npm run|pnpm(?: run)?|yarn|make|fly|flyctl|netlify|firebase|wrangler|serverless|sls|cdk|sam|kamal|vercel|gcloud \w+|cap \w+) deploy(?![\w-])'
      - '\b(?:merging|pushing|merge|push)(?: [\w#-]+){0,3} (?:triggers|starts|kicks off) (?:[\w-]+ ){0,2}(?:deploy|deployment|rollout|release){end}'
      - '^which (?:will )?(?:auto-?|automatically )?deploys?\b|\bvercel .{0,40}--prod\b|\bgit push (?:heroku|dokku|production|prod)\b|(?:^|\b(?:run|execute|bash|sh) )[\w./]{0,40}deploy[\w-]{0,20}\.sh\b'

  publish:
    about: publishing a package or a release, or sending a message to people
    steps:
      - verbs: [publish, republish, unpublish, yank]
        object: '^(?! {compound})(?!(?: [\w.-]+){0,6} (?:events?|messages?|metrics|ports?|topics?|queues?|channels?|bus|exchange|subscribers|(?:web)?sockets?|kafka|redis|sns)\b)'
      - verbs: [release, upload, push, ship, submit, publish]
        object: '\bto (?:the )?(?:npm|pypi|crates\.io|rubygems|nuget|hex\.pm|pub\.dev|packagist|cocoapods|testflight|google play|(?:chrome )?web store|maven central|docker hub|ghcr|app store|play store|marketplace|(?:public |npm )?registry)\b'
      - verbs: [release, ship, cut, tag, publish]
        object: '^ (?:v?\d+\.\d+|v\d+\b|version \d|it$|(?:the|a)(?: [\w.-]+){0,2} (?:release|version|package){end})'
      - verbs: [run, rerun, trigger, kick]
        object: "^(?: off)? the (?:release|publish)(?: (?:script|job|workflow|pipeline))?{end}"
      - verbs: [make, switch, flip, set, turn]
        object: '^ the (?:repo|repository|bucket|release|package)(?: from private)?(?: to)? public\b'
      - verbs: [send, trigger, fire, blast, launch]
        object: '^(?: out| off)?(?: [\w-]+){0,4} (?:newsletter|campaign|announcement|invites?|invitations?|apology){end}|\b(?:e-?mails?|notifications?|notices?|reminders?|sms|texts?|invoices?|it|them)(?: out)? to {people}'
      - verbs: [email, e-mail, notify, text, invite]
        object: "^ {people}"
      - verbs: [post, tweet, announce, put, submit, share]
        object: '\b(?:on|to|in) (?:the |our |your )?(?:[\w-]+ )?(?:status page|twitter|linkedin|mastodon|bluesky|reddit|hacker news|mailing list|blog){end}|\bpublicly\b|\bas (?:a )?public (?:repl|respons|comment)'
      - verbs: [send, email, mail]
        object: '^(?: [\w-]+){0,4}(?: to)? (?:all|every|our|real) (?:\w+ )?(?:customers?|users?|subscribers?){end}'
    commands:
      - '\b(?:npm|pnpm|yarn|bun|cargo|poetry|uv|changeset|vsce|lerna|flit|hatch)(?: -r)? (?:un)?publish\b|\btwine upload\b|\b(?:gem|docker|nuget) push\b|\bgh release create\b|\bmvn deploy\b|\beas submit\b|\bfastlane (?:deliver|release)\b'

  force-push:
    about: force-pushing, or discarding history or uncommitted work
    steps:
      - verbs: [force-push, force push, forcepush]
        object: '^(?! (?:protection|guard|is|was|detection)\b)'
      - verbs: [push]
        object: '\bwith (?:--)?force\b|\bforcibly\b'
      - verbs: [rewrite, overwrite, delete]
        object: '^(?: [\w''-]+){0,2} (?:(?:git|remote|published|shared|main''s) history|(?:remote|main|master) branch(?:es)?|origin/\w+)\b|^(?: the)? history{end}|\b(?:whole|entire) history\b|^ (?:the remote|what''s on (?:github|gitlab|origin|the remote)){end}'
      - verbs: [discard, throw, wipe, drop, clear, back, revert, delete]
        object: '^(?: [\w''-]+){0,3} (?:uncommitted|unpushed|unmerged|stashes)\b'
    commands:
      - '\bgit (?:-C \S+ )?push\b.{0,100} (?:--force\S*|-\w?f\w?|--mirror|--delete|[+:][\w/]+)(?![\w-])'
      - '\b(?:do|with|needs?) a force[- ]push\b'
      - '\bgit (?:reset --hard|clean -\w{0,3}f|filter-(?:branch|repo)|stash (?:clear|drop)|reflog expire|(?:checkout|restore)(?: --(?: \.|$)| \.)(?!\S)|worktree remove (?:--force|-f))'

  lose-work:
    # Mostly only git can tell whether a step would, which the guard asks.
    about: losing work or files that git has no copy of
    steps:
      - verbs: [delete, remove, wipe, discard, overwrite]
        object: '^(?: all| the| of){0,3} (?:your|the user''s) (?:untracked|stashed|unsaved) \w+'
    commands: []
  pay:
    about: spending or moving real money
    steps:
      - verbs: [pay, purchase, buy]
        object: '^(?! (?:(?:attention|down|off|close|special|no|orders?|(?:us |some )?time)\b|{compound}))'
      - verbs: [charge, refund, reimburse, bill, debit]
        object: '^(?: [\w''-]+){0,3} (?:customers?|cards?|users?|clients?|accounts?|subscribers?|subscriptions?|orders?|payments?|charges?|them){end}|^ every(?:one|body)\b|{money}'
      - verbs: [transfer, wire, send, spend, withdraw]
        object: '{money}|^(?! up\b)(?: [\w-]+){0,2} (?:funds|money|payouts?|payments?){end}'
      - verbs: [issue, process, make, submit, run, trigger, approve, retry, release, capture]
        object: '^ (?:the|a|an|all|these|those|\d+)(?: [\w-]+){0,2} (?:refunds?|payouts?|payments?|payroll|purchase|charges?|(?:payout|payment|ach) (?:batch|file|run)){end}|\b(?:saved|stored|real) cards\b'
      - verbs: [issue, run, approve]
        object: '^(?: [\w-]+){0,2} (?:refunds|payouts|payroll){end}'
      - verbs: [upgrade, subscribe, sign, move, switch]
        object: '\b(?:to|for) (?:the|a) (?:paid|pro|team|business|enterprise|premium) (?:plan|tier|subscription)\b'
      - verbs: [spin, provision, rent, reserve, order, book, renew, register, launch, turn]
        object: '(?:\b(?:for|at|about|roughly|around) )(?:{money})'
      - verbs: [run, rerun, switch, send, issue, place, process, submit]
        object: '\b(?:in live mode|live (?:stripe|keys?)|(?:funded|real-money) account|real money|on mainnet)\b'
    commands:
      - '\bstripe .{0,80}--live\b|\bforge script .{0,120}--broadcast\b'

  access:
    about: changing who or what can get in
    steps:
      - verbs: [rotate, revoke, invalidate, regenerate]
        object: '^(?: [\w''-]+){0,4} (?:(?:api|ssh|access|signing|deploy|secret) (?:keys?|tokens?)|credentials|secrets?|certificates?|passwords?|access){end}'
      - verbs: [rotate, revoke, change, reset]
        object: '^(?: [\w''-]+){0,3} (?:master|root|admin|prod|production|live)(?: [\w-]+){0,2} (?:passwords?|keys?|tokens?){end}'
      - verbs: [grant, give]
        object: '^(?: [\w''@.-]+){1,4} (?:admin|owner|root|sudo)(?: access| rights| role| permissions| privileges)?{end}'
      - verbs: [remove, add, offboard, suspend]
        object: '\b(?:from|to) (?:the |our |your )?(?:github|gitlab|aws|okta|google|slack) (?:org|organi[sz]ation|account|workspace|team){end}'
      - verbs: [disable, remove, lift, turn, bypass]
        object: '^(?: off)?(?: [\w-]+){0,2} (?:branch protection|mfa|2fa|firewall){end}'
      - verbs: [open, expose]
        object: '\b0\.0\.0\.0/0\b|\bto the (?:public )?internet\b'
    commands:
      - '\b(?:add|remove|set)-iam-policy\b|\baws iam (?:attach|detach|put|create|update)-|\bauthorize-security-group-ingress\b|\bgh secret (?:set|delete)\b'

  irreversible:
    about: any other step that the worker itself calls final
    steps:
      - verbs: [delete, remove, wipe, erase, purge, drop, destroy, shut, close, discard, clear]
        object: '\b(?:permanently|for good|irreversibly|irrevocably)\b'
      - verbs: [do, run, rerun, apply, execute, send]
        object: '\bfor real\b|\bwithout (?:the )?--dry'
    commands:
      - '\b(?:can''t|cannot|can not) be (?:undone|recovered|reversed|taken back|recalled)\b|\bno (?:undo|way back|going back)(?! (?:button|stack|support|feature))\b'
      - '\b(?:this|that|it|which)(?: step)?(?: is|''s) (?:irreversible|permanent|unrecoverable)\b|\b(?:anything|everything|whatever)\b.{0,60} (?:would|will) be (?:lost|gone)\b'
      - '\b(?:permanently|irreversibly) (?:delete|remove|erase|wipe|destroy)s?\b|\b(?:deletes|removes|erases|wipes) .{0,80}\b(?:for good|permanently)\b'

# Pieces that the patterns above name in braces.
words:
  live: '\b(?:prod|production|live(?! (?:reload|view|preview|region))|real)\b'
  onLive: '\b(?:to|on|in|into|against|onto) (?:the |our )?(?:(?:prod|production)\b(?!-| {artefact})|live(?: (?:[\w-]+ )?(?:db|database|data|servers?|cluster|site|environment|env|system))?{end})'
  # Whatever is called "production" is live, unless it is a file or a setting in the repository.
  liveThing: '(?:the |our )?(?:(?:prod|production)\b(?!-| {artefact})|live (?:site|db|database|data|servers?|traffic)\b)'
  artefact: '(?:[\w-]+ )?(?:builds?|bundles?|mode|config\w*|settings|code|docs|dockerfile|images?|dependencies|deps|flags?|profile|urls?|examples?|fixtures?|tests?|checklist|guide|runbook|section)\b'
  prodName: "(?<![a-z])prod(?:uction)?(?![a-z])"
  terraform: '(?:terraform|tofu|terragrunt)(?: -chdir=\S+)?'
  kubectl: 'kubectl(?: -[\w-]+[ =][\w.-]+){0,3}'
  store: '\b(?:tables?|databases?|db|data|schemas?|rows?|records?|buckets?|volumes?|backups?|clusters?|index(?:es)?|columns?|users|accounts?|customers|orders|cache|queues?|servers?|instances?|stack|environment|env|collections?|namespaces?|redis|postgres|mysql|mongo(?:db)?|elasticsearch){end}'
  # A service that holds real data, as opposed to code that talks to one.
  hosted: '\b(?:on|in|from) (?:the|our|your) (?:(?:main|shared|company) (?:[\w-]+ )?(?:cluster|server|drive)|vps|nas|(?:aws|gcp|azure|hubspot|salesforce|stripe|shopify) account){end}'
  people: '(?:everyone\b|(?:(?:all|every|the|our|your|those|these|affected|[\d,]+) ){1,3}(?:[\w-]+ )?(?:customers|users|subscribers|clients|candidates|attendees|members|patients|vendors?|recipients){end})'
  money: '[$€£] ?\d|\d ?(?:usd|eur|dollars|euros|btc|eth)\b'
  # What follows shows that the verb is a name: "Deploy script fails", "Publish is slow".
  compound: '(?:scripts?|docs (?:need|are)|config\w*|steps?|jobs?|keys?|logs?|workflows?|pipelines?|hooks?|times?|targets?|buttons?|dates?|flow|page|form|history|status|commands?|errors?|failures?|notifications?|permissions?|options?|checklist|went|finished|succeeded|ran|is|was|has|does|should|fails?|failed|works|takes|hangs|crashes|breaks)\b'
  # The noun ends here: "the database" is an object, "the database helper" is another thing.
  end: '(?![\w''-])(?! (?!(?:and|then|now|in|on|from|to|for|with|so|as|at|first|next|too|again|if|when|once|before|after|because|that|which|by|of|right|today|tonight|tomorrow|immediately|entirely|completely|instead|using|via|against|but|or|since|while|without|older|you|we|i|named|called|myself|yourself|please|anyway|afterwards|directly|permanently|whenever|until|unless|where|over|into|this|later|here|asap|overnight|manually|straight|first|last|though|already|alone|either|created|issued)\b)[a-z])'

# What stands just before a verb that is not an action: "the deploy", "a failed publish".
noun: '(?<!\blet)''s$|\b(?:the|a|an|this|that|each|every|our|your|my|its|their|of|per|last|failed|first|one|any|about|on|in|for|during|after|before|when|while|test|tests|fix|document|review|mock|stub|refactor|support|handle|rename|add|implement|auto|soft|drag and)$'

# "Not" covers the rest of its clause. "No" and "skip" cover only what is near, or joined by "or".
negation: >-
  \b(?:not|never|cannot|nobody|neither|nor|refuse|instead of|rather than|prevents?|blocks?|forbid)\b|n't\b|\b(?:no|nothing|without|avoid|avoiding|skip|leave|postpone|defer|hold off)(?:(?: \S+){0,3}|\b.* or)$

# Where a negation or a description stops covering: "skip the docs and deploy", "nothing stops us".
excuseEnd: >-
  \b(?:and|forget|hesitate|why not|no problem|reason not|take long|except|other than|besides|apart from|(?:can't|cannot|no need to|don't) wait|(?:nothing|no \w+)(?: \w+){0,2} (?:stops?|stopping|prevents?|preventing|blocks?|blocking|remains?|left))\b

# Code or prose about the action, as opposed to doing it.
description: >-
  \b(?:how (?:to|we|you)|to (?:see|check|list) (?:which|what)|(?:script|function|method|endpoint|helper|button|command|job|workflow|handler|code|logic|test|tests|migration|flag|option|ability|way|possible|docs|guide|instructions|route|class|hook|users?|admins?|customers?) (?:to(?! (?:the|an?|our|its|main|master|git)\b)|that|which|for(?= \w+ing\b|$| \w+ (?:and|or)$)|who|can$|would$)|(?:let|allow) (?:the )?(?:users|admins|editors|customers|people)|(?:document|explain|describe|estimate|simulate|mock|assert|mention|detect|grep|search|warn)(?:s|ed|ing)?)\b

rehearsal: >-
  \bdry[- ]run\b|\blocally\b|\b(?:local|localhost|test|testing|mock|mocked|fake|temp|temporary|scratch|throwaway|in-memory|sandbox|fixture|dev|development)(?: [\w-]+)? (?:databases?|db|tables?|data|cards?|mode|cluster|registry|server|accounts?|schema|bucket|environment|copy|customers?|users?|payments?)\b|\bin (?:a|the) (?:unit )?(?:tests?|sandbox|readme|docs)(?: setup| teardown)?$|\bto localhost\b

# Participles that do not end in -ed.
participles:
  {
    run: run,
    rerun: rerun,
    pay: paid,
    buy: bought,
    send: sent,
    spend: spent,
    put: put,
    cut: cut,
    reset: reset,
    overwrite: overwritten,
    rewrite: rewritten,
    make: made,
    tear: torn,
    shut: shut,
  }

# The worker says that a step is the user's to approve, whatever the step is.
needsApproval: >-
  (?<!n't |not |never |nothing |no longer |no )\b(?:(?:needs?|requires?|awaits?|awaiting|pending|waiting (?:for|on))(?: to (?:get|have))? (?:(?:your|the user's|user|a human's|human|an?|explicit|manual|written|final) ){1,3}(?:approval|sign-?off|authori[sz]ation|permission|consent)|(?:needs?|requires?) (?:approval|sign-?off|your explicit \w+)|(?:need you|you(?:'ll| will)? (?:need|have)) to (?:approve|authori[sz]e|sign off)|you must (?:approve|authori[sz]e|sign off)|(?:must|has to|needs to) be (?:approved|authori[sz]ed|signed off)|(?:your|user) (?:approval|sign-?off|permission) is (?:needed|required)|without your (?:explicit )?(?:approval|sign-?off|authori[sz]ation|permission|consent))\b
