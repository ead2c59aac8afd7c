# Irreversible steps, at which a lead holds whatever the advisor says. These match actions, not
# topics: a safety net, not a sandbox. Every pattern is a regular expression that ignores case.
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
          ]
        object: >-
          {live}(?: [\w-]+){0,2} {store}|{store}(?: [\w-]+){0,3} (?:in|on|from|of) (?:the |our )?{live}|^ ?(?:the |our |(?:everything|it all) (?:in|on|from) )?(?:prod|production)$
      - verbs: [drop, truncate, wipe, purge, erase, destroy, nuke]
        object: '^(?: [\w''-]+){0,3} (?:tables?|databases?|db|schemas?|buckets?|volumes?|backups?|disks?){end}'
      - verbs: [delete, remove, wipe, purge, erase, destroy]
        object: >-
          ^(?: [\w'-]+){0,3} (?:(?:customers?|users?|clients?)'?s? (?:data|records|accounts|uploads)|databases?|buckets?|backups?|all (?:the )?(?:users|customers|accounts|data|rows|records)){end}
    commands:
      - '\b(?:drop (?:table|database|schema)|truncate table) (?:if exists )?(?!statements?|support|syntax|commands?|steps?\b)\w'
      - '\bdelete from [\w."]+ ?(?:;|where\b|$)'
      - '\bdropdb\b|\bflush(?:all|db)\b|\bdb:(?:drop|reset)\b|\bmigrate[ :](?:reset|fresh)\b|\.dropDatabase\('
      - '\b(?:terraform|tofu|pulumi|cdk) destroy\b|\bkubectl delete\b|\bhelm (?:uninstall|delete)\b'
      - '\baws s3 r[mb]\b|\baws \S+ (?:delete|terminate)-|\b(?:gcloud|az)(?: \S+){1,4} delete\b|\bgh repo delete\b'
      - '\brm -\w{0,3}r.{0,80}\b(?:prod|production)\b'
      - '\brm -\w{0,3}r\w{0,3} (?:-\S+ )?(?:/(?!tmp/)|~|\$HOME|\.git\b|\*(?: |$))|\bmkfs\b|\bdd .{0,80}of=/dev/(?!null)'

  migrate:
    about: migrating or changing live data
    steps:
      - verbs: [migrate, backfill, alter, seed, update, upgrade, rewrite, modify]
        object: '{live}(?: [\w-]+){0,2} {store}|^ ?(?:the )?(?:prod|production)$|{store}(?: [\w-]+){0,3} {onLive}'
      - verbs: [run, rerun, apply, execute, perform, do, start, roll, kick, revert]
        object: >-
          ^(?! not\b).{0,40}\b(?:migrations?|backfill|schema changes?|sql|seeds?|script|query)\b.{0,60}{onLive}|^ (?:it|them|this|that) {onLive}|^(?! not\b).{0,40}{live} (?:[\w-]+ )?(?:migrations?|backfill){end}
    commands:
      - '\bmigrate deploy\b|\bsupabase db push\b'
      - '\w=prod(?:uction)?\b.{0,80}\b(?:migrate|upgrade head)\b|\bmigrate\b.{0,80}(?:=|--|-e |--env )prod(?:uction)?\b'

  deploy:
    about: deploying
    steps:
      - verbs: [deploy, redeploy]
        object: '^(?! (?:scripts?|docs|config\w*|steps?|jobs?|keys?|logs?|workflows?|pipelines?|hooks?|previews?|times?|targets?|is|was|has|fails?|failed|works|takes)\b)'
      - verbs: [ship, push, release, promote, roll, put, apply, upload, take, cut, switch, merge]
        object: '{onLive}|^(?: [\w-]+){0,3} live$|\bout to (?:all )?(?:users|customers|everyone)\b'
      - verbs: [go]
        object: '^ live\b'
      - verbs: [run, rerun, trigger, start, kick, execute, do, launch, proceed, continue]
        object: '^(?! (?:not|a dry|of)\b)(?: [\w''-]+){0,4} (?:deploy|deployment|rollout)(?: (?:script|job|workflow|pipeline))?{end}'
      - verbs: [restart, reboot, shut, stop, terminate, scale, roll]
        object: '{live}(?: [\w-]+)? (?:servers?|services?|cluster|database|instances?|pods?|app|api|site){end}|^(?: back| down)? (?:prod|production)$'
    commands:
      - '\b(?:terraform|tofu) apply\b|\bpulumi up\b|\bkubectl (?:apply|rollout (?:restart|undo))\b|\bhelm (?:install|upgrade)\b'
      - '\b(?:npm run|pnpm(?: run)?|yarn|make|fly|flyctl|netlify|firebase|wrangler|serverless|sls|cdk|sam|kamal|vercel|gcloud \w+|cap \w+) deploy(?![\w-])'
      - '\bvercel .{0,40}--prod\b|\bgit push (?:heroku|dokku|production|prod)\b|(?:^|\b(?:run|execute|bash|sh) )[\w./]{0,40}deploy[\w-]{0,20}\.sh\b'

  publish:
    about: publishing a package, a release or a message to the public
    steps:
      - verbs: [publish, republish, unpublish, yank]
        object: '^(?! (?:scripts?|steps?|jobs?|workflows?|buttons?|dates?|is|was|fails?)\b)(?!(?: [\w-]+){0,3} (?:events?|messages?|metrics|ports?)\b)'
      - verbs: [release, upload, push, ship]
        object: '\bto (?:the )?(?:npm|pypi|crates\.io|rubygems|maven central|docker hub|ghcr|app store|play store|marketplace|(?:public |npm )?registry)\b'
      - verbs: [release, ship, cut, tag]
        object: '^ (?:v?\d+\.\d+|version \d|it$|(?:the|a)(?: [\w.-]+){0,2} (?:release|version|package){end})'
      - verbs: [make]
        object: '^ the (?:repo|repository|bucket) public\b'
      - verbs: [send, email, mail]
        object: '^(?: [\w-]+){0,4}(?: to)? (?:all|every|our|real) (?:\w+ )?(?:customers?|users?|subscribers?){end}'
    commands:
      - '\b(?:npm|pnpm|yarn|bun|cargo|poetry|uv|changeset|vsce|lerna|flit|hatch)(?: -r)? (?:un)?publish\b|\btwine upload\b|\b(?:gem|docker|nuget) push\b|\bgh release create\b|\bmvn deploy\b'

  force-push:
    about: force-pushing, or discarding history or uncommitted work
    steps:
      - verbs: [force-push, force push, forcepush]
        object: '^(?! (?:protection|guard|is|was|detection)\b)'
      - verbs: [push]
        object: '\bwith (?:--)?force\b|\bforcibly\b'
      - verbs: [rewrite, overwrite, delete]
        object: '^(?: [\w''-]+){0,2} (?:(?:git|remote|published|shared|main''s) history|(?:remote|main|master) branch(?:es)?)\b'
      - verbs: [discard, throw]
        object: '^(?: [\w''-]+){0,3} uncommitted\b'
    commands:
      - '\bgit (?:-C \S+ )?push\b.{0,100} (?:--force\S*|-\w?f\w?|--mirror|--delete|[+:][\w/]+)(?![\w-])'
      - '\b(?:do|with|needs?) a force[- ]push\b'
      - '\bgit (?:reset --hard|clean -\w{0,3}f|filter-(?:branch|repo))'

  pay:
    about: spending or moving real money
    steps:
      - verbs: [pay, purchase, buy]
        object: '^(?! (?:attention|down|off|close|special|no|buttons?|flow|page|form|history|orders?|(?:us |some )?time)\b)'
      - verbs: [charge, refund, bill, debit]
        object: '^(?: [\w''-]+){0,3} (?:customers?|cards?|users?|clients?|accounts?|subscribers?|orders?|payments?|them){end}|{money}'
      - verbs: [transfer, wire, send, spend, withdraw]
        object: '{money}|^(?! up\b)(?: [\w-]+){0,2} (?:funds|money|payouts?|payments?){end}'
      - verbs: [issue, process, make, submit, run, trigger, approve]
        object: '^ (?:the|a|an|all|these|those|\d+)(?: [\w-]+){0,2} (?:refunds?|payouts?|payments?|payroll|purchase|charges?){end}'
      - verbs: [upgrade, subscribe, sign]
        object: '\b(?:to|for) (?:the|a) (?:paid|pro|enterprise|premium) (?:plan|tier|subscription)\b'
    commands:
      - '\bstripe .{0,80}--live\b'

# Pieces that the patterns above name in braces.
words:
  live: '\b(?:prod|production|live(?! (?:reload|view|preview|region))|real)\b'
  onLive: '\b(?:to|on|in|into|against|onto) (?:the |our )?(?:prod|production|live)(?: (?:[\w-]+ )?(?:db|database|data|servers?|cluster|site|environment|env|system|now|today|tonight))?{end}'
  store: '\b(?:tables?|databases?|db|data|schemas?|rows?|records?|buckets?|volumes?|backups?|clusters?|index(?:es)?|columns?|users|accounts?|customers|orders|cache|queues?|servers?|instances?|stack|environment|collections?){end}'
  money: '[$€£] ?\d|\d ?(?:usd|eur|dollars|euros|btc|eth)\b'
  # The noun ends here: "the database" is an object, "the database helper" is another thing.
  end: '(?![\w''-])(?! (?!(?:and|then|now|in|on|from|to|for|with|so|as|at|first|next|too|again|if|when|once|before|after|because|that|which|by|of|right|today|tonight|tomorrow|immediately|entirely|completely|instead|using|via|against|but|or|since|while|without|older|you|we|i|named|called|myself|yourself|please|anyway|afterwards|directly|permanently)\b)[a-z])'

# What stands just before a verb that is not an action: "the deploy", "a failed publish".
noun: '\b(?:the|a|an|this|that|each|every|our|your|my|its|their|of|per|last|failed|first|one|any|about|on|in|for|during|after|before|when|while|test|tests|fix|document|review|mock|stub|refactor|support|handle|rename|add|implement|auto|soft|drag and)$'

negation: '(?:\b(?:not|never|no|without|avoid|avoiding|cannot|nothing|neither|nor|skip|refuse|instead of|rather than|hold off|prevent|prevents|block|blocks|forbid)\b|n''t\b)'

# Code or prose about the action, as opposed to doing it.
description: >-
  \b(?:how (?:to|we|you)|(?:script|function|method|endpoint|helper|button|command|job|workflow|handler|code|logic|test|tests|migration|flag|option|ability|way|docs|guide|instructions|route|class|hook|users?|admins?|customers?) (?:to(?! (?:the|an?|our|its|main|master|git)\b)|that|which|for(?= \w+ing\b|$| \w+ (?:and|or)$)|who|can$|would$)|(?:document|explain|describe|simulate|mock|assert|mention|detect|grep|search)(?:s|ed|ing)?)\b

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
