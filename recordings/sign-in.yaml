version: 1
scenario: sign-in
source: simulator
steps:
- reads:
  - event: about
    answer: {windows: 1, version: 1.165.0, frontmost: false, name: Arc}
  - {event: frontApp, answer: 1}
  - {event: idleSeconds, answer: 3600}
  - event: windows
    answer:
    - {id: WINDOW-1, activeTabId: null}
- action: {event: launch, answer: false}
  reads:
  - event: desktopWindows
    args: {process: Arc}
    answer:
    - identifier: bigBrowserWindow-WINDOW-1
      frame: [40, 40, 1200, 800]
      minimized: false
  - event: focusedWindow
    args: {process: Arc}
    answer: bigBrowserWindow-WINDOW-1
  - event: windowIds
    answer: [WINDOW-1]
- action: {event: makeWindow, answer: null}
  reads:
  - event: activeTabId
    args: {windowId: WINDOW-2}
    answer: null
  - event: desktopWindows
    args: {process: Arc}
    answer:
    - identifier: bigBrowserWindow-WINDOW-2
      frame: [70, 70, 1200, 800]
      minimized: false
    - identifier: bigBrowserWindow-WINDOW-1
      frame: [40, 40, 1200, 800]
      minimized: false
  - event: screens
    answer:
    - - [0, 0, 1512, 982]
      - [0, 70, 1512, 887]
  - event: windowIds
    answer: [WINDOW-2, WINDOW-1]
  - event: windows
    answer:
    - {id: WINDOW-2, activeTabId: null}
    - {id: WINDOW-1, activeTabId: null}
- action:
    event: pushTab
    args: {windowId: WINDOW-2, spaceId: null, url: 'http://127.0.0.1:PORT-1/'}
    answer:
      before: []
      pushedId: TAB-1
  reads:
  - event: activeTabId
    args: {windowId: WINDOW-2}
    answer: TAB-1
  - event: focusedWindow
    args: {process: Arc}
    answer: bigBrowserWindow-WINDOW-2
  - event: windows
    answer:
    - {id: WINDOW-2, activeTabId: TAB-1}
    - {id: WINDOW-1, activeTabId: null}
- action:
    event: focusWindow
    args: {process: Arc, window: bigBrowserWindow-WINDOW-1}
    answer: true
  reads:
  - event: addressOnceLoaded
    args: {tabId: TAB-1}
    answer: {url: 'http://127.0.0.1:PORT-1/', location: unpinned}
  - event: loading
    args: {tabId: TAB-1}
    answer: false
  - {event: topWindowOwner, answer: 1}
  - event: windows
    answer:
    - {id: WINDOW-1, activeTabId: null}
    - {id: WINDOW-2, activeTabId: TAB-1}
  - page: ping
    tabId: TAB-1
    answer: {value: false, url: 'http://127.0.0.1:PORT-1/', title: Sign in, ready: complete, document: DOCUMENT-1,
      leaving: false}
  - page: snapshot
    tabId: TAB-1
    args:
      interactiveOnly: false
      viewportOnly: false
      boxes: false
      includeHidden: false
      depth: null
      exclude: null
      numbering:
        tables: []
      budget: 21000
      after: null
    answer:
      value:
        size: 5
        table: 1033454043-1396870248
        nodes:
        - [0, '', main, 1]
        - - 1
          - Sign in
          - heading
          - 2
          - {level: 1}
        - [1, Email, textbox, 3]
        - [1, Password, textbox, 4]
        - [1, Sign in, button, 5]
        stopped: false
        omitted: {hidden: 0, scripted: false, unentered: 0}
        resumedAt: null
        scope: null
        viewport: {w: 1280, h: 800}
      url: http://127.0.0.1:PORT-1/
      title: Sign in
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-1, follows: false}
    answer: {value: null, url: 'http://127.0.0.1:PORT-1/', title: Sign in, ready: complete, document: DOCUMENT-1,
      leaving: false}
- action:
    page: fill
    tabId: TAB-1
    args:
      value: ada@example.com
      submit: false
      token: NONCE-2
      real: false
      onlyReal: false
      target:
        selector: ref=e3
        nth: 0
        exact: false
        verbose: false
        form: ref
        value: e3
        name: null
        partial: false
        numbering:
          acts: true
          spans:
          - {first: 1, count: 5, local: 1, table: 1033454043-1396870248, frame: null}
      actedRef:
        ref: e3
        numbering:
          acts: true
          spans:
          - {first: 1, count: 5, local: 1, table: 1033454043-1396870248, frame: null}
        begun: false
    answer:
      value:
        filled:
          tag: input
          text: ada@example.com
          value: ada@example.com
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {name: email, type: email}
        matches: 1
        reformatted: false
      url: http://127.0.0.1:PORT-1/
      title: Sign in
      ready: complete
      document: DOCUMENT-1
      leaving: false
  reads:
  - page: quiet
    tabId: TAB-1
    args:
      quietMs: 300
      busy: false
      actedRef:
        ref: e3
        numbering:
          acts: true
          spans:
          - {first: 1, count: 5, local: 1, table: 1033454043-1396870248, frame: null}
        begun: true
    answer:
      value:
        pending: []
        errors: []
        failed: []
        announced: []
        selection: null
        opened: []
        invalidFields: []
        settledMs: 0
        mutations: 0
        edited: true
        pauseMs: 0
        undone: null
        opens: null
      url: http://127.0.0.1:PORT-1/
      title: Sign in
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-3, follows: false}
    answer: {value: null, url: 'http://127.0.0.1:PORT-1/', title: Sign in, ready: complete, document: DOCUMENT-1,
      leaving: false}
- action:
    page: fill
    tabId: TAB-1
    args:
      value: correct horse
      submit: false
      token: NONCE-4
      real: false
      onlyReal: false
      target:
        selector: ref=e4
        nth: 0
        exact: false
        verbose: false
        form: ref
        value: e4
        name: null
        partial: false
        numbering:
          acts: true
          spans:
          - {first: 1, count: 5, local: 1, table: 1033454043-1396870248, frame: null}
      actedRef:
        ref: e4
        numbering:
          acts: true
          spans:
          - {first: 1, count: 5, local: 1, table: 1033454043-1396870248, frame: null}
        begun: false
    answer:
      value:
        filled:
          tag: input
          text: null
          value: null
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {name: password, type: password}
          secret: true
          filled: true
        matches: 1
        reformatted: false
      url: http://127.0.0.1:PORT-1/
      title: Sign in
      ready: complete
      document: DOCUMENT-1
      leaving: false
  reads:
  - event: tabIds
    args: {tabId: TAB-1}
    answer: [TAB-1]
  - page: quiet
    tabId: TAB-1
    args:
      quietMs: 300
      busy: false
      actedRef:
        ref: e4
        numbering:
          acts: true
          spans:
          - {first: 1, count: 5, local: 1, table: 1033454043-1396870248, frame: null}
        begun: true
    answer:
      value:
        pending: []
        errors: []
        failed: []
        announced: []
        selection: null
        opened: []
        invalidFields: []
        settledMs: 0
        mutations: 0
        edited: true
        pauseMs: 0
        undone: null
        opens: null
      url: http://127.0.0.1:PORT-1/
      title: Sign in
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-5, follows: false}
    answer: {value: null, url: 'http://127.0.0.1:PORT-1/', title: Sign in, ready: complete, document: DOCUMENT-1,
      leaving: false}
- action:
    page: click
    tabId: TAB-1
    args:
      strict: false
      how: {button: left, count: 1, modifiers: 0}
      token: NONCE-6
      real: false
      onlyReal: false
      target:
        selector: ref=e5
        nth: 0
        exact: false
        verbose: false
        form: ref
        value: e5
        name: null
        partial: false
        numbering:
          acts: true
          spans:
          - {first: 1, count: 5, local: 1, table: 1033454043-1396870248, frame: null}
      actedRef:
        ref: e5
        numbering:
          acts: true
          spans:
          - {first: 1, count: 5, local: 1, table: 1033454043-1396870248, frame: null}
        begun: false
    answer:
      value:
        matches: 1
        urlBefore: http://127.0.0.1:PORT-1/
        clicked:
          tag: button
          text: Sign in
          value: ''
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {}
        control: null
        real: false
        chooser: false
        invalid: null
        coveredBy: null
        hidden: false
        pressedOnly: false
        opensInNewTab: null
      url: http://127.0.0.1:PORT-1/
      title: Sign in
      ready: complete
      document: DOCUMENT-1
      leaving: true
  reads:
  - event: addressOnceLoaded
    args: {tabId: TAB-1}
    answer: {url: 'http://127.0.0.1:PORT-1/home', location: unpinned}
  - event: tab
    args: {tabId: TAB-1}
    answer: {url: 'http://127.0.0.1:PORT-1/home', title: Home, location: unpinned}
  - page: alerts
    tabId: TAB-1
    args:
      actedRef:
        ref: e5
        numbering:
          acts: true
          spans:
          - {first: 1, count: 5, local: 1, table: 1033454043-1396870248, frame: null}
        begun: true
    answer:
      value:
        announced: []
        invalidFields: []
      url: http://127.0.0.1:PORT-1/home
      title: Home
      ready: complete
      document: DOCUMENT-2
      leaving: false
  - page: pageContent
    tabId: TAB-1
    args: {target: null, maxChars: 20000, offset: 0, firstOnly: false, includeHidden: false, margin: 0}
    answer:
      value:
        text: Welcome, ada@example.com
        length: 24
        end: 24
        matched: 1
        returned: 1
        omitted: {hidden: 0, scripted: false, unentered: 0}
      url: http://127.0.0.1:PORT-1/home
      title: Home
      ready: complete
      document: DOCUMENT-2
      leaving: false
  - page: ping
    tabId: TAB-1
    args:
      actedRef:
        ref: e5
        numbering:
          acts: true
          spans:
          - {first: 1, count: 5, local: 1, table: 1033454043-1396870248, frame: null}
        begun: true
    answer: {value: false, url: 'http://127.0.0.1:PORT-1/home', title: Home, ready: complete, document: DOCUMENT-2,
      leaving: false}
- action:
    event: close
    args: {tabId: TAB-1}
    answer: null
  reads:
  - event: activeTabId
    args: {windowId: WINDOW-2}
    answer: null
  - event: tab
    args: {tabId: TAB-1}
    error: {text: (scrubbed), number: -1728}
  - event: windows
    answer:
    - {id: WINDOW-1, activeTabId: null}
    - {id: WINDOW-2, activeTabId: null}
