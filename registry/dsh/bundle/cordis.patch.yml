# A profile's own `config` would replace one given here, so the defaults are in index.js.
- insert:
    - id: research-registry
      name: dsh-research-registry
