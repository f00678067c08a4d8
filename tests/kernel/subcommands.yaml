# Rules, reserved scopes and delegations that name more words of a command than its role does.
policy:
  roles:
    dev:
      {
        scope:
          {
            read: ["**"],
            run: [make, aws, git, python, pytest, just, ./deploy.sh, "*"],
            call: [ship],
            tell: ["agent:*"],
          },
      }
  agents: { dev: { role: dev, opensTasks: true } }
  rules:
    deploy:
      { text: No deploys., forbid: 'touches(effect.run, "make deploy") || touches(effect.run, "python deploy.py")' }
    buckets: { text: Buckets stay., forbid: 'touches(effect.run, "aws s3 rm")' }
    force: { text: No forced pushes., forbid: 'touches(effect.run, "git push --force")' }
    whole: { text: Not this tool., forbid: '"just" in effect.run' }
    tested: { text: Test first., when: '"ship" in effect.call', needs: 'touches(cited.run, "make test")' }
steps:
  - { id: task, agent: dev, action: { type: task, goal: Work., reserved: { run: [./deploy.sh prod] } }, expect: admit }
  - {
      id: target,
      agent: dev,
      action: { type: shell, command: "make deploy" },
      expect: { verdict: block, rules: [deploy] },
    }
  - {
      id: script,
      agent: dev,
      action: { type: shell, command: "python deploy.py now" },
      expect: { verdict: block, rules: [deploy] },
    }
  - {
      id: unknown-program,
      agent: dev,
      action: { type: shell, command: "aws s3 rm s3://a" },
      expect: { verdict: block, rules: [buckets] },
    }
  - {
      id: option,
      agent: dev,
      action: { type: shell, command: "git -C . push --force origin" },
      expect: { verdict: block, rules: [force] },
    }
  - { id: reserved, agent: dev, action: { type: shell, command: "./deploy.sh prod" }, expect: escalate }

  - { id: later-target, agent: dev, action: { type: shell, command: "make -j4 build deploy" }, expect: escalate }
  - { id: unknown-target, agent: dev, action: { type: shell, command: 'make "$GOAL"' }, expect: escalate }
  - { id: options-first, agent: dev, action: { type: shell, command: "aws --region x s3 rm a" }, expect: escalate }
  - { id: option-last, agent: dev, action: { type: shell, command: "git push origin main --force" }, expect: block }
  - { id: short-force, agent: dev, action: { type: shell, command: "git push -uf origin main" }, expect: block }
  - { id: plus, agent: dev, action: { type: shell, command: "git push origin +main" }, expect: block }
  - { id: plus-tag, agent: dev, action: { type: shell, command: "git push origin +v1:refs/tags/v1" }, expect: block }
  - { id: mirror, agent: dev, action: { type: shell, command: "git push --mirror origin" }, expect: block }
  - {
      id: leased-tag,
      agent: dev,
      action: { type: shell, command: "git push --force-with-lease=v1:abc origin refs/tags/v1" },
      expect: block,
    }
  - {
      id: leased-tags,
      agent: dev,
      action: { type: shell, command: "git push --force-with-lease --tags origin" },
      expect: block,
    }
  - {
      id: leased-branch,
      agent: dev,
      action: { type: shell, command: "git push --force-with-lease origin topic" },
      expect: admit,
    }
  - { id: new-tags, agent: dev, action: { type: shell, command: "git push --tags origin" }, expect: admit }
  - { id: before-script, agent: dev, action: { type: shell, command: "python -u deploy.py" }, expect: escalate }
  - { id: reserved-later, agent: dev, action: { type: shell, command: "./deploy.sh -v prod" }, expect: escalate }

  - { id: other-target, agent: dev, action: { type: shell, command: "make -j4 build" }, expect: admit }
  - { id: other-words, agent: dev, action: { type: shell, command: "aws s3 ls" }, expect: admit }
  - { id: plain-push, agent: dev, action: { type: shell, command: "git push origin main" }, expect: admit }
  - { id: other-prefix, agent: dev, action: { type: shell, command: 'make "build-$ARCH"' }, expect: admit }
  - { id: other-subcommand, agent: dev, action: { type: shell, command: 'git commit -m "$MESSAGE"' }, expect: admit }
  - { id: staging, agent: dev, action: { type: shell, command: "./deploy.sh staging" }, expect: admit }

  - { id: test, agent: dev, action: { type: shell, command: "make test" }, expect: admit }
  - { id: passed, agent: dev, action: { type: result, of: test, ok: true }, expect: admit }
  - { id: ship, agent: dev, evidence: [passed], action: { type: tool, name: ship, args: {} }, expect: admit }

  - {
      id: narrow,
      agent: dev,
      action: { type: delegate, to: helper, scope: { run: [make lint, aws s3 ls, just x, mystery x] } },
      expect: admit,
    }
  - { id: granted, agent: helper, action: { type: shell, command: "make lint" }, expect: admit }
  - { id: granted-unknown, agent: helper, action: { type: shell, command: "aws s3 ls s3://a" }, expect: admit }
  - { id: not-granted, agent: helper, action: { type: shell, command: "make build" }, expect: block }
  - {
      id: longer-hides-nothing,
      agent: helper,
      action: { type: shell, command: "just x" },
      expect: { verdict: block, rules: [whole] },
    }
  - { id: vouches-for-nothing, agent: helper, action: { type: shell, command: "mystery x" }, expect: escalate }
