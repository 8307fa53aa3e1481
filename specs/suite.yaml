# What each example must give. Run it with: ./fathom suite specs/suite.yaml
checks:
  - spec: quickstart/Lock.tla
    config: quickstart/Lock.cfg
    sweep: {MaxToken: [2, 5]}
    reach: Len(writes) = MaxToken
    expect: pass
  - spec: quickstart/Lock.tla
    config: quickstart/Unfenced.cfg
    expect: NoStaleWrite
    after: Write
  - {spec: quickstart/Turns.tla, config: quickstart/Turns.cfg, expect: pass}
  - {spec: quickstart/Turns.tla, config: quickstart/Starving.cfg, expect: EveryoneIsServed}

  - {spec: leases/Leases.tla, config: leases/AllFixes.cfg, expect: pass}
  - {spec: leases/Leases.tla, config: leases/Fencing.cfg, max-depth: 10, expect: pass}
  - {spec: leases/Leases.tla, config: leases/Finding1.cfg, expect: AckedEditsStay, after: Edit}
  - {spec: leases/Leases.tla, config: leases/Finding2.cfg, expect: AckedEditsStay, after: ReleaseUnused}
  - {spec: leases/Leases.tla, config: leases/Finding3.cfg, expect: AckedEditsStay, after: DropStale}
  - {spec: leases/Leases.tla, config: leases/Finding4.cfg, expect: AckedEditsStay, after: Edit}
  - {spec: leases/Leases.tla, config: leases/Unfenced.cfg, expect: StoredEditsStay, after: StoreAccepts}
  - {spec: leases/Leases.tla, config: leases/Fair.cfg, expect: pass}
  - {spec: leases/Leases.tla, config: leases/Lazy.cfg, expect: AckedEditsGetSaved}

  - {spec: zab-sync/ZabSync.tla, config: zab-sync/AfterFix.cfg, expect: pass}
  - {spec: zab-sync/ZabSync.tla, config: zab-sync/BeforeFix.cfg, expect: LeaderHasCommitted, after: Elect}
