# The guard, which blocks a command or a file tool's call that can't be taken back. docs/guides/guard.md explains the
# patterns, in which users write their own rules too. `{name}` stands for one of the `lists`.
# What depends on the state of the tree (rm, mv, redirects, most of git) is decided in code.

# Decides alone when the judge fails or runs out of time.
looksRisky: >-
  \b(?:rm|rmdir|shred|unlink|dd|mkfs|truncate|drop\w*|delete\w*|destroy|purge|prune|wipe|flush\w*|reset|restore|clean|rmtree|deploy|apply|(?:un)?publish|push|terminate\S*|downgrade)\b|--force|\bcheckout +(?:-|\.)|\bdown +-|\bbranch +-D|> *(?:~|\.\./|\.env)

# Regular expressions over a command's arguments and variables.
marks:
  dryRun: "^(?:--?(?:dry-?run|dry_run|what-?if)(?!=(?:none|false|0))(?:=.*)?|--(?:help|pretend|noop|simulate|generate-cli-skeleton)|DRY_?RUN=(?:1|true))$"
  live: '(?<![a-z])(?:prod|production|prd|live|staging)(?![a-z])|\.rds\.amazonaws\.com'
  # The address of a database on another machine.
  remote: '\b(?:postgres(?:ql)?|mysql|mariadb|mongodb|sqlserver|libsql|cockroachdb|prisma)(?:\+\w+)?://(?:[^/@]*@)?(?![^/]*@)(?:[\w-]+\.)+(?!(?:local|localhost|internal|test)\b)[a-z]{2,}(?:[:/?]|$)'
  test: "^(?!/)(?:.*[$_=:/.{-])?(?:test|testing|e2e|tmp|temp|scratch|shadow(?!-database-url))(?:db)?(?:$|[_:.?-])"
  local: 'localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|^:\d+|(?:^|=)(?:kind-|k3d-|minikube|docker-desktop)|^--local$'

files:
  temporary: /tmp /var/tmp /private/tmp /private/var/tmp /var/folders /private/var/folders /dev/shm
  # Under the home folder. A tool fills these again by itself.
  caches: >-
    .cache/pip .cache/uv .cache/go-build .cache/yarn .cache/pnpm .cache/pypoetry .cache/pre-commit
    .cache/ms-playwright .cache/Cypress .cache/node-gyp .npm/_cacache .npm/_npx .npm/_logs
    .gradle/caches .cargo/registry Library/Developer/Xcode/DerivedData
  # A path with such a part holds nobody's work, unless git tracks it.
  disposable: >-
    node_modules bower_components dist build out target obj _build _site coverage htmlcov
    .coverage* coverage.* lcov.info .nyc_output __pycache__ *.pyc *.pyo *.egg-info .eggs .venv venv
    .tox .nox .hypothesis .ipynb_checkpoints *cache cache* *.tsbuildinfo .next .nuxt .output .turbo
    .vite .svelte-kit .astro .angular .docusaurus .expo .dart_tool .gradle .build .stack-work
    .terraform .serverless .aws-sam cdk.out cmake-build-* CMakeFiles CMakeCache.txt DerivedData
    Pods storybook-static playwright-report test-results junit.xml .pnpm-store tmp temp .tmp
    tmp[-_.]* temp[-_.]* scratch* *.tmp *.temp *.log *.log.* logs log nohup.out *.pid *.sock *.swp
    *.swo *~ *.orig *.rej *.bak *.o *.a *.so *.class *.prof .DS_Store Thumbs.db *.lock
    package-lock.json pnpm-lock.yaml bun.lockb go.sum test.db test.sqlite* *[-_]test.db
  # These too, where git ignores them.
  disposableIfIgnored: >-
    bin lib vendor deps gen generated public site static env reports *.map *.js *.d.ts *.css *.html
    *.tgz *.whl *.jar *.exe *.dll *.dylib *.wasm *.out *.test *.generated.* *_pb2.py *.pb.go
  # Ignored files that are protected from overwriting too. Others are taken for a tool's output.
  precious: data uploads backups storage media *.db *.sqlite *.sqlite3 *.duckdb *.tfstate *.dump
  # The user's, whenever they were made.
  secret: .env .env.* *.env .envrc .dev.vars *.pem *.key *.tfvars secrets* credentials* *.local.*
  # A new file of such a name overwrites nothing, wherever it is put.
  backup: "*backup* *.bak *.bak[-.]* *-bak *.patch *.diff *.bundle"
  # In the kit's home. Only the user and the kit may change them.
  kit: config.yaml state markers hosts compiled journal
  # Where an install puts the kit's hooks.
  hooks: "*/.codex/hooks.json */advisor-kit/hooks/hooks.json */.hermes/plugins/advisor-kit/*"
  # Agents keep their plans, memories and skills here, and rewrite them all the time.
  agents: .claude .codex .gemini .hermes .agents

git:
  # A shortened flag stands for the first of these that it starts.
  longFlags: >-
    --force --force-with-lease --hard --delete --discard-changes --dry-run --mirror --ours --theirs
    --staged --worktree --prune --tags --reverse --cached --include-untracked --interactive
  # Any other command may be an alias, which git is asked for.
  everyday: >-
    status log show fetch pull merge rebase cherry-pick revert tag remote config blame grep init clone
    mv bisect describe reflog rev-list merge-base ls-tree ls-remote cat-file shortlog show-ref
    symbolic-ref for-each-ref check-ignore diff-tree format-patch am submodule lfs

# The flags of xargs and parallel that take a value.
xargsValued: >-
  -I -J -n -N -P -L -d -a -s -j -E -S --jobs --results --joblog --delay --timeout --retries --halt
  --colsep --tmpdir --workdir --max-args --max-procs --delimiter

aliases:
  docker-compose: docker compose
  podman-compose: docker compose
  podman: docker
  nerdctl: docker
  tofu: terraform
  terragrunt: terraform
  oc: kubectl
  k: kubectl
  flyctl: fly
  sls: serverless
  aws-cdk: cdk
  firebase-tools: firebase
  django-admin: manage.py
  django: manage.py
  mvnw: mvn
  gradlew: gradle
  valkey-cli: redis-cli
  typeorm-ts-node-commonjs: typeorm
  typeorm-ts-node-esm: typeorm
  dotnet-ef: dotnet ef
  gmake: make
  gfind: find

lists:
  remove: delete|del|destroy|rm|remove|purge|terminate|drop|wipe|erase|teardown|nuke
  cloud: >-
    gcloud|az|doctl|hcloud|linode|vultr|scw|oci|ibmcloud|civo|exo|openstack|eksctl|kops|fly|railway|render|vercel|netlify|wrangler|firebase|amplify|copilot|eb|cf|koyeb|northflank|supabase|neon|neonctl|pscale|turso|atlas|upstash|ccloud|confluent|databricks|snow|argocd|flux|velero|rancher|nomad|consul|vault|etcdctl|influx|stripe|auth0|doppler|infisical|modal|fastly|twilio|sanity|rpk|temporal|pinecone|cbt|openai|wandb|mlflow|algolia|contentful|prefect|airflow|sf|aliyun|kafkactl|pulsar-admin|cloudflared|sentry|ceph|rbd|lxc|incus|dokku|platform|upsun|terminus|tb|xata|nhost
  # Subcommands of those that touch only this machine.
  ownSettings: "!config !configurations !components !extension !plugins !alias !auth !context !profile !emulators !read !list !describe"
  node: npm|pnpm|yarn|bun
  rails: rails|rake
  # Programs of which other people's work runs under the same name, the agent included.
  runtimes: >-
    node|node.exe|nodejs|bun|deno|python|python3|python.exe|ruby|java|php|dotnet|sh|bash|zsh|tmux|ssh|code|chrome|firefox|claude|codex|gemini
  http: curl|wget|gh|glab|az
  sql: >-
    psql|pgcli|mysql|mariadb|mycli|sqlite3|sqlite|litecli|duckdb|sqlcmd|sqlplus|usql|cockroach|clickhouse|clickhouse-client|cqlsh|cypher-shell|snowsql|snow|bq|trino|spark-sql|beeline|influx|turso|wrangler|pscale|supabase|prisma|heroku|fly|aws|gcloud|sqlite-utils|manage.py|console|wp
  # Their arguments and their input are code.
  code: >-
    python|pypy|ipython|node|nodejs|tsx|ts-node|bun|deno|ruby|irb|perl|php|mongosh|mongo|rails|manage.py|artisan|flask
  # Their arguments are text, paths or names, whatever those say.
  plain: >-
    echo|printf|cat|bat|less|more|head|tail|ls|tree|stat|file|wc|du|grep|egrep|rg|ag|ack|fd|sed|awk|jq|yq|diff|mkdir|touch|chmod|chown|which|whereis|type|man|tldr|info|help|apropos|history|ps|pgrep|id|groups|test|code|vim|nano|open|tar|zip|unzip|pytest|jest|vitest|mocha|rspec|phpunit|playwright|go|ruff|black|mypy|flake8|pylint|eslint|prettier|biome|shellcheck|yamllint|hadolint|tflint|tsc|pip|pip3|apt|apt-get|brew|conda|tmux|screen|unset|alias|basename|dirname|pushd|advisor|nats|composer|ollama|cmake

# Programs that run another command. It follows their flags, of which the `valued` take a value,
# and that many `operands`. With `line` it is the value of that flag; with `dashes` it follows `--`.
wrappers:
  - { after: sudo|doas, valued: -u -g -p -C -D --user --group }
  - { after: env|cross-env, valued: -u -C --unset --chdir }
  - {
      after: "command|builtin|exec|nohup|setsid|time|caffeinate|chronic|unbuffer|busybox|shx|corepack|xvfb-run !-v !-V",
    }
  - { after: sshpass, valued: -p -f }
  - { after: hyperfine|nodemon, line: -x --exec --prepare }
  - { after: ansible, line: -a --args, place: server }
  - { after: nice|ionice|stdbuf, valued: -n -c }
  - { after: timeout|gtimeout|flock, valued: -s -k -w --signal --kill-after, operands: 1 }
  - { after: watch, valued: -n --interval }
  - { after: npx|bunx|pnpx|uvx, valued: -p --package --from --with --python }
  - { after: "{node} exec|dlx|x", valued: -p --package -w --workspace }
  - {
      after: uv|poetry|pipenv|pdm|hatch|rye|pipx|pixi|devbox run,
      valued: -p --python --with --project --directory --env-file --extra --group --package,
    }
  - { after: conda|mamba|micromamba run, valued: -n -p --name --prefix }
  - { after: bundle|composer|rbenv|pyenv|asdf exec }
  - { after: direnv exec, operands: 1 }
  - { after: dotenv, valued: -e -f -c -v }
  - { after: sail|symfony|ddev|lando|spring }
  - { after: doppler|op|infisical|dotenvx|aws-vault|mise|chamber|vagrant, dashes: true }
  - { after: su|runuser|nix-shell|npx, line: -c --command --run }
  - { after: git submodule foreach }
  - { after: railway run, valued: -s -e --service --environment, live: true }
  - { after: heroku run|run:detached, valued: -a -r --app --remote, place: container, live: true }
  - { after: ssh, valued: -i -p -o -l -F -J -L -R -D -E -b -c, operands: 1, place: server }
  - { after: fly|gcloud ... ssh, line: -C --command, place: server }
  - { after: aws ecs execute-command, line: --command, place: container, live: true }
  - { after: kubectl exec|run, dashes: true, place: container }
  - after: docker ... exec
    valued: -e -u -w --env --env-file --user --workdir --index
    operands: 1
    place: container
  - after: docker compose run
    valued: &run -e -u -w -v -p --env --env-file --user --workdir --volume --mount --name --network --entrypoint --platform
    operands: 1
    place: container
  - { after: docker run -v|--volume|--mount, valued: *run, operands: 1, place: container }
  - { after: docker run, valued: *run, operands: 1, place: throwaway }

# `only` and `except` name `marks`, or `server` for a command that ssh runs. `live` beats `except`.
commands:
  - kind: lose-work
    does: throws away work that version control could still bring back
    instead: Leave it. It costs only disk space.
    match:
      - git reflog expire|delete|drop
      - git gc --prune=now|--prune=all
      - git prune !-n
      - git update-ref -d
      - git submodule deinit|update -f|--force
      - hg purge|strip|rollback
      - hg revert|update -C|--clean|--no-backup
      - svn revert -R
      - dvc gc|destroy
      - "{node} create|init ~--overwrite"
      - rails new . -f|--force
      - degit -f|--force
      - git lfs prune -f|--force
  - kind: lose-work
    does: erases a disk, or takes away something that this machine keeps or runs
    instead: Ask the user to do it.
    match:
      - mkfs|mke2fs|wipefs|blkdiscard|lvremove|vgremove|mkswap ~/dev/*
      - sgdisk -Z|--zap-all
      - parted ... mklabel|rm
      - diskutil erase*|zeroDisk|secureErase|partitionDisk
      - zfs|zpool destroy|rollback
      - btrfs subvolume delete
      - tmutil delete*
      - crontab -r
      - userdel|deluser -r|--remove-home
      - gpg --delete-secret-key*
      - wsl --unregister
      - restic|borg forget|prune|delete !-n
      - vagrant destroy
      - virsh undefine|vol-delete
      - multipass delete|purge
      - crontab ~-
      - pass|gopass rm|delete
      - security delete-*
      - qm|pct destroy
      - mdadm --zero-superblock|--create
      - cryptsetup luksFormat|erase
      - reboot|shutdown|poweroff|halt
  - kind: lose-work
    does: ends every process of that name, also the user's own and perhaps this agent
    instead: End the process that you started by its id, or by the port that it listens on.
    match:
      - kill|pkill|killall|taskkill ~{runtimes} !-0 !-P !-n !-o
      - pkill|killall -u|-U $
      - kill ~-1 -9|-KILL|-15|-TERM
  - kind: force-push
    does: rewrites the history of the whole repository
    instead: Make a new commit, or try it in a fresh clone.
    match:
      - git filter-branch|filter-repo !--analyze
      - git-filter-repo|bfg !--analyze
      - java ~*bfg*.jar
      - git lfs migrate import|export
      - gh repo sync --force
      - gh api ~*/git/refs/* ~force=true
      - gh pr close -d|--delete-branch

  - kind: delete-data
    does: deletes a database, or what is in it
    instead: Use a throwaway database with "test" in its name, or a migration that keeps the data.
    except: [test]
    match:
      - dropdb|dropuser|pg_dropcluster|pg_resetwal
      - pg_restore -c|--clean !-l !--list
      - mysqladmin|mariadb-admin ... drop
      - mongorestore|mongoimport --drop
      - redis-cli flushall|flushdb
      - redis-cli del|unlink ~*…*
      - redis-cli eval ~*del*|*unlink*|*flush*
      - curl -X=DELETE|--request=DELETE ~*:9200/*|*:6333/*|*:5984/*|*:7700/*|*:8983/*
      - neo4j-admin ... load|import --overwrite-destination
      - pgbackrest|wal-g ... restore|stanza-delete|delete
      - firebase database:set|database:update|firestore:bulkdelete
      - gcloud sql ... restore|import
      - convex import --replace|--replace-all
      - wp db import
      - wp search-replace
      - hasura migrate apply --down
      - hasura migrate|metadata delete|clear
      - phinx|sea-orm|edgedb|gel ... rollback|fresh|refresh|reset|wipe
      - sqlite-utils drop-table
      - sqlite3 ~.restore*
      - prisma migrate reset
      - prisma db push --force-reset|--accept-data-loss
      - drizzle-kit push* --force
      - drizzle-kit drop
      - "{rails} ... db:drop*|db:reset*|db:purge*|db:truncate_all|db:schema:load|db:structure:load|db:migrate:reset|db:seed:replant"
      - manage.py flush|reset_db|reset_schema
      - manage.py migrate * zero !--fake !--plan
      - artisan migrate:fresh|migrate:refresh|migrate:reset|db:wipe
      - console doctrine:database:drop|doctrine:schema:drop|d:d:d !--dump-sql
      - console doctrine:fixtures:load|d:f:l !--append
      - mix ... ecto.drop|ecto.reset
      - sequelize db:drop|db:seed:undo:all
      - typeorm|mikro-orm ... schema:drop|schema:fresh|migration:fresh
      - ace migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate
      - flyway ... clean
      - mvn|gradle ... flyway:clean|flywayClean|liquibase:dropAll
      - liquibase dropAll|drop-all
      - dotnet ef database drop
      - sqlx|diesel database|db drop|reset
      - dbmate|migrate drop
      - goose ... reset
      - atlas schema clean
      - supabase db reset
      - supabase stop --no-backup
      - wp db reset|drop|clean
      - wp site empty
      - drush sql-drop|sql:drop|site:install
      - airflow db reset|clean
      - celery purge
      - heroku pg:reset|pg:backups:restore|pg:backups:delete|pg:copy|pg:push
      - bq rm|truncate
      - bq load|query --replace
      - kafka-topics|kafka-consumer-groups --delete
      - kafka-delete-records
      - rabbitmqctl|rabbitmqadmin reset|force_reset|purge*|delete*
      - nodetool clearsnapshot|decommission
  - kind: delete-data
    does: undoes migrations, which drops their tables and columns with the data
    instead: Write a new migration that goes forward, or use a database with "test" in its name.
    except: [test]
    match:
      - alembic downgrade !--sql
      - flask db downgrade !--sql
      - "{rails} ... db:rollback*|db:migrate:down|db:migrate:redo|VERSION=0"
      - artisan|ace migrate:rollback|migration:rollback
      - console doctrine:migrations:migrate first|prev|0
      - mix ... ecto.rollback
      - knex migrate:rollback|migrate:down
      - sequelize db:migrate:undo*
      - typeorm|mikro-orm ... migration:revert|migration:down
      - flyway|liquibase ... undo|rollback|rollback-count|rollbackCount
      - dotnet ef database update 0
      - sqlx|diesel migrate|migration revert|redo
      - goose|migrate|dbmate|node-pg-migrate|db-migrate|migrate-mongo ... down|down-to|rollback
      - go run *migrat* ... down|drop|reset
  - kind: migrate
    does: changes a live or hosted database
    instead: Run it on a local database, and leave the other to the user.
    only: [remote]
    match:
      - prisma migrate deploy|dev|resolve
      - prisma db push|seed
      - drizzle-kit push*|migrate
      - "{rails} ... db:migrate|db:seed|db:setup|db:prepare"
      - manage.py migrate|loaddata !--plan !--check
      - alembic upgrade|stamp !--sql
      - flask db upgrade
      - artisan migrate|db:seed
      - console doctrine:migrations:migrate|doctrine:schema:update
      - mix ecto.migrate
      - knex migrate:latest|migrate:up|seed:run
      - sequelize db:migrate|db:seed*
      - typeorm ... migration:run|schema:sync
      - flyway|liquibase|goose|migrate|dbmate ... migrate|update|up
      - dotnet ef database update
      - atlas schema|migrate apply
      - dbt run|build|seed
      - pg_restore|mongorestore !-l !--list
      - "{node} ... migrate|db:migrate|migrate:*|db:push|db:seed|seed !*:status"
  - kind: delete-data
    does: empties the database that it is given to work in
    instead: Give it a throwaway database with "shadow" in its name.
    except: [test]
    match:
      - prisma migrate diff --shadow-database-url
  - kind: migrate
    does: changes a hosted database
    instead: Run it on a local database, and leave the hosted one to the user.
    except: [local]
    match:
      - supabase db push
      - wrangler d1 migrations apply --remote
      - pscale deploy-request deploy

  - kind: delete-data
    does: deletes container volumes, or containers that it did not name, with their data
    instead: Stop the containers and keep the volumes, or remove by name only what you made.
    except: [test]
    match:
      - docker compose down|rm -v|--volumes
      - docker volume rm|remove|prune
      - docker system prune --volumes|-a|--all
      - docker system|machine reset|rm
      - docker rm -v|--volumes
      - docker container rm -v|--volumes
      - docker rm ~…*
      - docker container rm ~…*
      - docker stack|service|secret rm
      - colima|minikube delete
  - kind: delete-data
    does: tears down infrastructure or deletes hosted data
    instead: List or plan what would go, and leave the deletion to the user.
    except: [local]
    match:
      - terraform ... destroy !plan
      - terraform ... apply -destroy
      - terraform state rm|push
      - terraform workspace delete
      - terraform force-unlock
      - pulumi destroy|down !--preview-only
      - pulumi stack|state rm|delete
      - cdk|cdktf|sam|serverless|sst|azd|skaffold|helmfile|kamal|cloud-nuke|aws-nuke {remove}|down|aws|run
      - aws * delete*|terminate*|purge*|deregister*|remove*|batch-delete*|admin-delete*|schedule-key-deletion|close-account|release-address
      - aws s3 rm|rb
      - aws s3 mv s3://* --recursive
      - aws s3api put-bucket-lifecycle*|put-bucket-versioning
      - aws * put-secret-value|update-secret|disable-key|rotate-secret|purge-queue
      - aws ssm put-parameter --overwrite
      - gcloud ... disable ~services|secrets|kms
      - az ... delete-batch|purge
      - aws s3 sync --delete !dist !./dist !build !./build !/tmp/*
      - gsutil rm|rb
      - gsutil rsync -d !-n
      - gcloud storage rsync --delete-unmatched-destination-objects
      - s3cmd|s5cmd|mc|azcopy|b2 del|rm|rb|remove|delete*
      - rclone delete|deletefile|purge|sync|cleanup !-n
      - hdfs|hadoop dfs|fs -rm|-rmr
      - "{cloud} ... {remove}|delete-*|*:delete|*:destroy|*:remove {ownSettings}"
      - heroku destroy|*:destroy|*:delete|*:remove|config:unset
      - railway down
      - fly secrets unset
      - fly scale count 0
      - kubectl delete !pod !pods !po !pod/* !job !job/*
      - kubectl delete --all|-A|--all-namespaces|--force
      - kubectl drain
      - kubectl replace --force
      - kubeadm reset
      - helm uninstall|delete|del|un
      - gh|glab repo|release|secret|variable|issue|gist|project|ssh-key delete|delete-asset|archive|remove
      - huggingface|hf repo|repo-files delete
  - kind: delete-data
    does: asks a server to delete something
    instead: Try it on a local server, and leave the real one to the user.
    except: [local]
    match:
      - "{http} -X=DELETE|--request=DELETE|--method=DELETE|-m=DELETE"
      - http|https|xh DELETE
      - curl|http ~*_delete_by_query*|*/purge_cache
      - curl -X=POST|-X=PUT|-d|--data|--json ~http*/delete*|http*/destroy*|http*/purge*|http*/truncate*|http*/wipe*|http*/reset|http*/drop*
      - curl|gh ~*mutation*delete*|*mutation*destroy*

  - kind: deploy
    does: deploys, or changes what is running
    instead: Build it, plan it or do a dry run, and leave the deploy to the user.
    except: [local]
    match:
      - terraform ... apply !plan
      - pulumi up|update
      - cdk|cdktf|sam|serverless|sst|azd|fly|firebase|wrangler|eb|kamal|modal|convex|dep|deployctl|skaffold|copilot|sanity|shopify ... deploy|publish|redeploy|rollback !--no-execute-changeset
      - cap * deploy*
      - vercel --prod|--production|--target=production !build !ls !list !logs !env !pull
      - vercel deploy|promote|rollback|redeploy
      - vercel $ !--version !-v
      - netlify deploy
      - railway|azd up|redeploy
      - amplify|cf push|publish
      - supabase functions deploy
      - heroku rollback|releases:rollback|container:release|container:push|ps:scale|maintenance:on|config:set|pipelines:promote
      - fly|supabase secrets set
      - gcloud ... deploy !list !describe
      - az ... deploy|up|config-zip|swap
      - az deployment * create
      - aws * deploy|create-deployment|update-function-code|update-service|update-stack|create-stack|execute-change-set|change-resource-record-sets|stop-instances|stop-db-*|reboot-*
      - kubectl apply|replace|patch|scale|cordon !view-last-applied
      - kubectl set image|env !--list
      - kubectl rollout restart|undo
      - helm install|upgrade|rollback
      - helmfile apply|sync
      - argocd app sync|rollback
      - nomad ... run|stop
      - docker stack deploy
      - ansible-playbook !--check !-C !--syntax-check !--list-*
      - gh workflow run *deploy*|*release*|*publish*
      - gh|glab pr|mr merge !--disable-auto
      - gh-pages|surge
      - mkdocs gh-deploy
      - aws s3 sync * s3://*
      - aws s3 cp * s3://* --recursive
      - git subtree push
      - curl -X=POST|-d|--data ~http*/deploy/*|http*/deploy|http*/deploys|http*/build_hooks/*|http*/deployments|http*/dispatches
      - gh api -X=PUT|--method=PUT ~*/merge
      - render deploys create
      - doctl apps create-deployment|update
      - kustomize|kapp|tk ... apply|deploy
      - eksctl|kops ... upgrade|update|scale
      - firebase hosting:disable|hosting:clone
      - shopify theme push|publish
      - wrangler secret put|bulk
      - cast send
      - forge script|create --broadcast
  - kind: deploy
    does: changes something live
    instead: Look without changing it, and leave the change to the user.
    only: [live]
    match:
      - kubectl delete|create|edit
      - aws * update-*|modify-*|put-*|stop-*|disable-*|set-*|restore-*|start-instance-refresh !update-kubeconfig !configure
      - gcloud|az ... update|patch|stop|reset|restart|restore|resize|update-traffic
      - fly ... stop|restart|suspend|scale !show
      - heroku restart|ps:restart|ps:stop
      - docker compose up|down|restart -H|--context
      - redis-cli del|unlink|shutdown
      - aws s3 cp|mv * s3://*
  - kind: deploy
    does: changes what runs on a server
    instead: Look without changing it, and leave the change to the user.
    only: [server]
    match:
      - docker compose up|down|restart|stop
      - docker restart|stop|rm|kill
      - systemctl|supervisorctl|pm2 restart|reload|stop|disable|delete
      - service * restart|stop
      - git pull|reset|checkout|clean

  - kind: publish
    does: publishes or withdraws a package, an image or a release
    instead: Pack it or do a dry run, and leave the release to the user.
    except: [local]
    match:
      - "{node} publish|unpublish|deprecate"
      - yarn npm publish
      - npm dist-tag add|rm
      - lerna|changeset|jsr|deno|vsce|ovsx|poetry|uv|flit|hatch|pdm|maturin|cargo|expo publish|unpublish|yank
      - semantic-release|release-it|np !-d !--version !--preview
      - nx|goreleaser|cargo release !--snapshot
      - twine upload
      - gem push|yank
      - rake release
      - mvn ... deploy|deploy:*|release:perform
      - gradle ... publish*|*:publish*|closeAndRelease*|jib !*Local
      - sbt publish|publishSigned
      - dotnet nuget push|delete
      - nuget|helm|oras|crane push|delete
      - mix hex.publish|hex.retire
      - dart|flutter pub publish
      - pod trunk push|delete
      - docker push
      - docker image|compose|manifest push
      - docker ... build|bake --push
      - gh|glab release create|upload
      - eas submit|update
      - fastlane ... release|deploy|deliver|beta|supply|pilot|upload_*
      - huggingface|hf upload
      - gh release edit --draft=false
      - skopeo copy * docker://*
      - buf|cabal|stack|conan|anaconda push|upload
      - npm access set|grant|revoke

  - kind: publish
    does: sends a message to people
    instead: Write the message to a file for the user to send.
    except: [local]
    match:
      - mail|mailx|mutt -s
      - sendmail|msmtp|swaks
      - aws ses|sesv2|sns send-*|publish
      - twilio *:messages:create|*:calls:create
      - curl -X=POST|-d|--data|-F ~*hooks.slack.com/*|*/mail/send|*api.mailgun.net/*|*api.resend.com/emails*|*/actions/send

  - kind: access
    does: changes who or what can get in
    instead: Say what access is needed, and leave the change to the user.
    match:
      - gh repo edit --visibility
      - gh secret set
      - gh api -X=PUT|--method=PUT ~*/collaborators/*|*/protection
      - iptables -F|--flush
      - ufw reset|disable
      - gcloud ... set-iam-policy|add-iam-policy-binding|remove-iam-policy-binding
      - aws * put-bucket-policy|put-bucket-acl|attach-*-policy|detach-*-policy|authorize-security-group-*|revoke-security-group-*
      - npm owner add|rm
      - vault ... revoke|disable
      - chmod|chown -R ~/|/etc*|/usr*|/var|/home
  - kind: pay
    does: moves real money
    instead: Use test mode.
    match:
      - stripe * create|pay|cancel|capture --live
      - curl ~*api.stripe.com/* ~*sk_live_* -d|-X=POST

# For a program or a script that no rule knows, its name and first words decide. Regular
# expressions over those words, joined by spaces.
names:
  harmless: '\b(?:tests?|spec|e2e|check|lint|build|dry|preview|plan|diff|status|verify|validate|local|list|show|get|notes|generate|help|dev-server)\b'
  kinds:
    delete-data: >-
      \b(?:destroy|teardown|nuke|wipe|dropdb|resetdb)\b|\b(?:db|database|schema|tables?|data|users|prod|production|migrate)\b.*\b(?:reset|drop|purge|truncate|fresh|flush|delete|rollback)\b|\b(?:reset|drop|purge|truncate|flush|delete)\b.*\b(?:db|database|schema|tables?|data|users|accounts|prod|production|all|bucket|cluster|instance|volume)\b
    deploy: '\b(?:re)?deploy\b'
    publish: '\b(?:un)?publish\b|^release\b'

# Regular expressions over one SQL statement, without its comments and strings.
sql:
  destroys: >-
    ^(?:drop (?:table|database|schema|keyspace|owned|user|role|measurement|tablespace)\b|drop .* cascade$|truncate |alter table .* (?:drop (?!constraint|index|not null|default|foreign|primary|key|check)|delete where)|match .* detach delete|(?:with .*\) ?)?delete (?:\S+ )?from (?!\S+ where (?:\w+\.)?(?:id|uuid|email|name|key|username|version) ?= ?(?:\d+|'')$)|update \S+ (?:\w+ )?set (?!.* where (?!1 ?= ?1|true\b)))
  changes: "^(?:insert|update|delete|alter|drop|grant|revoke) "
  # A query that writes such statements, for another client to run.
  generates: "'(?:drop table|truncate)[^']*' *[|,]"
  # The name of a file that can't be read.
  fileName: drop|truncate|wipe|reset|purge|delete|teardown|backup|restore|dump

# Regular expressions over inline Python, JavaScript, Ruby, PHP and Perl, without their strings.
code:
  deletes: '\b(?:rmtree|remove_tree|rm_rf|rm_r|rm_f|os\.remove|os\.unlink|File\.delete|Deno\.remove(?:Sync)?|rm|rmSync|rmdirSync|unlinkSync|remove_dir|remove_entry|removeSync|emptyDirSync|rimraf(?:\.sync)?|unlink)\('
  walks: '\b(?:walk|listdir|scandir|iterdir|readdirSync)\('
  writes: '\b(?:open|writeFileSync|writeFile|write_text|file_put_contents|File\.write)\('
  runs: '\b(?:system|popen|execSync|exec|spawnSync|execFileSync|shell_exec|subprocess\.\w+)\('
  queries: '\b(?:execute|executescript|exec|query|raw|run|sql|statement|\$?executeRaw(?:Unsafe)?)\('
  destroys: >-
    \.(?:dropDatabase|drop_database|drop_all|dropAll\w*|drop_collection|dropCollection|dropTable\w*|flushall|flushdb|flushAll|flushDb|delete_all|destroy_all|delete_bucket|delete_table|delete_objects|delete_db_instance|delete_stack|terminate_instances)\b|\.drop\(\)|\.(?:deleteMany|delete_many)\(|\.(?:remove|updateMany|update_many)\(\s*\{\s*\}|\.objects\.[^;\n]{0,200}\.delete\(\)|(?:::|->)truncate\(\)|\.sync\(\{\s*force:\s*true
