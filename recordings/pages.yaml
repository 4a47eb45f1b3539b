version: 1
scenario: pages
source: simulator
tools: [batch, capture_read, capture_start, click, close_tab, execute_javascript, extract, fill, fill_form,
  find, get_html, get_links, get_page_content, get_page_info, hover, list_frames, network_entries,
  open_url, press_key, query_elements, read_page, scroll, select_option, snapshot, type, wait_for,
  wait_for_selector, wait_for_text]
steps:
- reads:
  - event: about
    answer: {windows: 1, version: 1.165.0, frontmost: false, name: Arc}
  - {event: frontApp, answer: 1}
  - {event: idleSeconds, answer: 3600}
  - event: windows
    answer:
    - {id: WINDOW-1, activeTabId: null}
- during: open_url
  action: {event: launch, answer: false}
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
- during: open_url
  action: {event: makeWindow, answer: null}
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
- during: open_url
  action:
    event: pushTab
    args: {windowId: WINDOW-2, spaceId: null, url: 'http://127.0.0.1:PORT-1/order.html'}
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
- during: open_url
  action:
    event: focusWindow
    args: {process: Arc, window: bigBrowserWindow-WINDOW-1}
    answer: true
  reads:
  - event: addressOnceLoaded
    args: {tabId: TAB-1}
    answer: {url: 'http://127.0.0.1:PORT-1/order.html', location: unpinned}
  - event: loading
    args: {tabId: TAB-1}
    answer: false
  - {event: topWindowOwner, answer: 1}
  - event: windows
    answer:
    - {id: WINDOW-1, activeTabId: null}
    - {id: WINDOW-2, activeTabId: TAB-1}
  - page: html
    tabId: TAB-1
    args:
      target: {selector: h1, nth: 0, exact: false, verbose: false, form: css, value: h1, name: null,
        partial: false}
      maxChars: 20000
      offset: 0
      nth: 0
      outer: true
      margin: 0
    answer:
      value: {text: <h1>Order a lamp</h1>, length: 21, end: 21, matched: 1}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: links
    tabId: TAB-1
    args: {query: null, unique: false, limit: 100}
    answer:
      value:
        total: 1
        matched: 1
        collapsed: 0
        links:
        - {text: Last receipt, href: 'http://127.0.0.1:PORT-1/receipt.html', visible: true}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: listFrames
    tabId: TAB-1
    args:
      numbering:
        tables: [337732678-2420729308]
    answer:
      value:
        size: 0
        table: ''
        nodes: []
        stopped: false
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: pageContent
    tabId: TAB-1
    args: {target: null, maxChars: 20000, offset: 0, firstOnly: false, includeHidden: false, margin: 0}
    answer:
      value:
        text: 'Order a lamp


          Name Town Shade

          White

          Green


          Sketch


          Lamp Basket


          Check stock Place order Cancel


          Last receipt'
        length: 108
        end: 108
        matched: 1
        returned: 1
        omitted: {hidden: 0, scripted: true, unentered: 0}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: pageInfo
    tabId: TAB-1
    answer:
      value:
        description: null
        headings:
        - {level: h1, text: Order a lamp}
        omittedHeadings: null
        counts: {links: 1, forms: 0, inputs: 4, buttons: 3, iframes: 0}
        textLength: 108
        visibility: hidden
        viewport: {w: 1280, h: 800}
        scroll: {x: 0, y: 0, pageWidth: 1265, pageHeight: 3000}
        resources: {}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: ping
    tabId: TAB-1
    answer: {value: false, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
  - page: prose
    tabId: TAB-1
    args:
      budget: 21000
      includeHidden: false
      from: null
      numbering:
        tables: [337732678-2420729308]
    answer:
      value:
        blocks:
        - - heading
          - [Order a lamp]
          - 1
          - []
          - 0
        - - paragraph
          - - Name
            - ' '
            - role: textbox
              name: Name
              more: {}
              ref: 1
            - ' '
            - Town
            - ' '
            - role: textbox
              name: Town
              more: {}
              ref: 2
            - ' '
            - Shade
            - ' '
            - role: combobox
              name: Shade
              more:
                value: White
                options: [White, Green]
                moreOptions: 0
              ref: 3
          - ''
          - []
          - 0
        - - paragraph
          - - Sketch
            - ' '
            - role: button
              name: Sketch
              more: {type: file}
              ref: 4
          - ''
          - []
          - 0
        - - paragraph
          - - role: clickable
              name: Lamp
              more: {}
              ref: 5
            - ' '
            - Basket
          - ''
          - []
          - 0
        - - paragraph
          - - role: button
              name: Check stock
              more: {}
              ref: 6
            - ' '
            - role: button
              name: Place order
              more: {}
              ref: 7
            - ' '
            - role: button
              name: Cancel
              more: {}
              ref: 8
          - ''
          - []
          - 0
        - - paragraph
          - - [Last receipt, '', 9]
          - ''
          - []
          - 0
        stopped: false
        omitted: {hidden: 0, scripted: true, unentered: 0}
        reading: READING
        region: page
        alternate: null
        scope: null
        table: 337732678-2420729308
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: queryElements
    tabId: TAB-1
    args:
      target: {selector: '#stock', nth: 0, exact: false, verbose: false, form: css, value: '#stock',
        name: null, partial: false}
      limit: 40
      visibleOnly: false
    answer:
      value:
        total: 1
        elements:
        - index: 0
          tag: button
          text: Check stock
          value: ''
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {id: stock}
        more: false
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: records
    tabId: TAB-1
    args:
      skip: 0
      budget: 60000
      target: null
      rows: {selector: button, nth: 0, exact: false, verbose: false, form: css, value: button, name: null,
        partial: false}
      fields: []
      mostChars: 60000
      includeHidden: false
    answer:
      value:
        rows:
        - record: {text: Check stock}
          mark: '-167390242.18074452'
          key: stock
          time: null
          cut: false
          node: 0
        - record: {text: Place order}
          mark: '2141894007.142716580'
          key: order
          time: null
          cut: false
          node: 1
        - record: {text: Cancel}
          mark: '-1831579836.1889375808'
          key: cancel
          time: null
          cut: false
          node: 2
        next: 3
        total: 3
        omitted: {hidden: 0, scripted: true, unentered: 0}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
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
        tables: [337732678-2420729308]
      words: [place]
    answer:
      value:
        size: 9
        table: 337732678-2420729308
        nodes:
        - [0, Place order, button, 7]
        stopped: false
        omitted: {hidden: 0, scripted: true, unentered: 0}
        resumedAt: null
        scope: null
        viewport: {w: 1280, h: 800}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: snapshot
    tabId: TAB-1
    args:
      interactiveOnly: true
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
        size: 9
        table: 337732678-2420729308
        nodes:
        - [0, Name, textbox, 1]
        - [0, Town, textbox, 2]
        - - 0
          - Shade
          - combobox
          - 3
          - {value: White}
        - - 0
          - Sketch
          - button
          - 4
          - {type: file}
        - - 0
          - Lamp
          - generic
          - 5
          - {clickable: true}
        - [0, Check stock, button, 6]
        - [0, Place order, button, 7]
        - [0, Cancel, button, 8]
        - - 0
          - Last receipt
          - link
          - 9
          - {href: receipt.html}
        stopped: false
        omitted: {hidden: 0, scripted: true, unentered: 0}
        resumedAt: null
        scope: null
        viewport: {w: 1280, h: 800}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
- during: fill
  action:
    page: fill
    tabId: TAB-1
    args:
      value: Ada
      submit: false
      token: NONCE-1
      real: false
      onlyReal: false
      target: {selector: label=Name, nth: 0, exact: false, verbose: false, form: label, value: Name,
        name: null, partial: false}
    answer:
      value:
        filled:
          tag: input
          text: Ada
          value: Ada
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {id: name}
        matches: 1
        reformatted: false
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  reads:
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-2, follows: false}
    answer: {value: null, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: type
  action:
    page: type
    tabId: TAB-1
    args:
      strokes:
      - {key: ' ', code: Space, key_code: 32, text: ' ', modifiers: 0}
      - {key: L, code: KeyL, key_code: 76, text: L, modifiers: 8}
      clear: false
      delayMs: 0
      submit: false
      token: NONCE-3
      real: false
      onlyReal: false
      target: {selector: '#name', nth: 0, exact: false, verbose: false, form: css, value: '#name',
        name: null, partial: false}
    answer:
      value: {kind: text, matches: 1, hidden: true, sent: 2, inserted: 2, valueMatches: true, length: 5,
        value: Ada L, proxy: false, invalid: null}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  reads:
  - page: quiet
    tabId: TAB-1
    args: {quietMs: 300, busy: false}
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
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
- during: press_key
  action:
    page: pressKey
    tabId: TAB-1
    args:
      stroke: {key: Backspace, code: Backspace, key_code: 8, text: '', modifiers: 0}
      repeat: 1
      command: null
      clip: null
      token: NONCE-4
      real: false
      onlyReal: false
      target: {selector: '#name', nth: 0, exact: false, verbose: false, form: css, value: '#name',
        name: null, partial: false}
    answer:
      value:
        target: {tag: input, id: name}
        secret: false
        unseen: false
        matches: 1
        defaultPrevented: false
        presses: 1
        dropped: false
        invalid: null
        activeElement: {tag: input, id: name}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  reads:
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-5, follows: false}
    answer: {value: null, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: fill_form
  action:
    page: setField
    tabId: TAB-1
    args:
      value: Bath
      row: 0
      within: null
      token: NONCE-6
      real: false
      onlyReal: false
      target: {selector: '#town', nth: 0, exact: false, verbose: false, form: css, value: '#town',
        name: null, partial: false}
    answer:
      value:
        tag: input
        type: text
        matches: 1
        reformatted: false
        undone: []
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
- during: select_option
  action:
    page: selectOption
    tabId: TAB-1
    args:
      option: Green
      target: {selector: '#shade', nth: 0, exact: false, verbose: false, form: css, value: '#shade',
        name: null, partial: false}
    answer:
      value:
        selected: {value: Green, text: Green}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  reads:
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-7, follows: false}
    answer: {value: null, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: hover
  action:
    page: hover
    tabId: TAB-1
    args:
      token: NONCE-8
      real: false
      onlyReal: false
      target: {selector: '#stock', nth: 0, exact: false, verbose: false, form: css, value: '#stock',
        name: null, partial: false}
    answer:
      value:
        hovered:
          tag: button
          text: Check stock
          value: ''
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {id: stock}
        matches: 1
        coveredBy: null
        real: false
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  reads:
  - page: quiet
    tabId: TAB-1
    args: {quietMs: 300, busy: false}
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
        edited: false
        pauseMs: 0
        undone: null
        opens: null
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: snapshot
    tabId: TAB-1
    args:
      interactiveOnly: true
      viewportOnly: false
      boxes: false
      includeHidden: false
      depth: null
      exclude: null
      numbering:
        tables: [337732678-2420729308]
      budget: 21000
      after: null
    answer:
      value:
        size: 9
        table: 337732678-2420729308
        nodes:
        - - 0
          - Name
          - textbox
          - 1
          - {value: 'Ada '}
        - - 0
          - Town
          - textbox
          - 2
          - {value: Bath}
        - - 0
          - Shade
          - combobox
          - 3
          - value: Green
            states: [focused]
        - - 0
          - Sketch
          - button
          - 4
          - {type: file}
        - - 0
          - Lamp
          - generic
          - 5
          - {clickable: true}
        - [0, Check stock, button, 6]
        - [0, Place order, button, 7]
        - [0, Cancel, button, 8]
        - - 0
          - Last receipt
          - link
          - 9
          - {href: receipt.html}
        stopped: false
        omitted: {hidden: 0, scripted: true, unentered: 0}
        resumedAt: null
        scope: null
        viewport: {w: 1280, h: 800}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-9, follows: false}
    answer: {value: null, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: scroll
  action:
    page: scroll
    tabId: TAB-1
    args: {pixels: 100.0, within: true}
    answer:
      value: {scrollY: 100, pageHeight: 3000, viewport: 800, moved: 100, box: null}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
- during: capture_start
  action:
    page: captureStart
    tabId: TAB-1
    args: {includeQuery: false}
    answer: {value: null, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: click
  action:
    page: click
    tabId: TAB-1
    args:
      strict: false
      how: {button: left, count: 1, modifiers: 0}
      token: NONCE-10
      real: false
      onlyReal: false
      target: {selector: text=Check stock, nth: 0, exact: false, verbose: false, form: text, value: Check
          stock, name: null, partial: false}
    answer:
      value:
        matches: 1
        urlBefore: http://127.0.0.1:PORT-1/order.html
        clicked:
          tag: button
          text: Check stock
          value: ''
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {id: stock}
        control: null
        real: false
        chooser: false
        invalid: null
        coveredBy: null
        hidden: false
        pressedOnly: false
        opensInNewTab: null
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  reads:
  - page: captureRead
    tabId: TAB-1
    args: {kind: all, most: 100, clear: false}
    answer:
      value:
        events:
        - {seq: 1, t: 0, type: console, level: log, text: asking for stock, kind: console}
        - {seq: 2, t: 0, type: fetch, method: GET, url: 'http://127.0.0.1:PORT-1/stock.json', status: 200,
          ok: true, ms: 0, kind: network}
        matching: 2
        buffered: 2
        dropped: 0
        includeQuery: false
        nowMs: 0
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: networkEntries
    tabId: TAB-1
    args: {sinceMs: 0}
    answer:
      value:
        entries:
        - {url: 'http://127.0.0.1:PORT-1/stock.json', initiator: fetch, startMs: 0, durationMs: 0,
          size: 313, status: 200}
        bufferSize: 1
        nowMs: 0
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: selectorPresence
    tabId: TAB-1
    args:
      target: {selector: '#status.known', nth: 0, exact: false, verbose: false, form: css, value: '#status.known',
        name: null, partial: false}
    answer:
      value:
        count: 1
        visible: 1
        first:
          tag: p
          text: 3 in stock
          value: null
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {id: status, role: status, class: known}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: textPresence
    tabId: TAB-1
    args:
      target: null
      texts: [3 in stock]
      caseSensitive: false
      sendText: false
    answer:
      value: {scopeMatches: null, textLength: 120, matched: 3 in stock, context: ite Green Sketch
          Lamp Basket Check stock Place order Cancel 3 in stock Last receipt}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
- during: execute_javascript
  action:
    page: runScript
    tabId: TAB-1
    args:
      numbering:
        acts: true
        spans:
        - {first: 1, count: 9, local: 1, table: 337732678-2420729308, frame: null}
    answer:
      value: {pending: DOCUMENT-1/1}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  reads:
  - page: scriptOutcome
    tabId: TAB-1
    args: {pending: DOCUMENT-1/1}
    answer:
      value: {json: '"Bath"', opaque: null, undefined: false}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
- during: batch
  action:
    page: click
    tabId: TAB-1
    args:
      strict: false
      how: {button: left, count: 1, modifiers: 0}
      token: NONCE-11
      real: false
      onlyReal: false
      target: {selector: text=Place order, nth: 0, exact: false, verbose: false, form: text, value: Place
          order, name: null, partial: false}
    answer:
      value:
        matches: 1
        urlBefore: http://127.0.0.1:PORT-1/order.html
        clicked:
          tag: button
          text: Place order
          value: ''
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {id: order}
        control: null
        real: false
        chooser: false
        invalid: null
        coveredBy: null
        hidden: false
        pressedOnly: false
        opensInNewTab: null
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  reads:
  - event: tab
    args: {tabId: TAB-1}
    answer: {url: 'http://127.0.0.1:PORT-1/order.html', title: Order, location: unpinned}
  - page: pageContent
    tabId: TAB-1
    args:
      target: {selector: '#status', nth: 0, exact: false, verbose: false, form: css, value: '#status',
        name: null, partial: false}
      maxChars: 20000
      offset: 0
      firstOnly: false
      includeHidden: false
      margin: 0
    answer:
      value:
        text: Green lamp for Ada
        length: 18
        end: 18
        matched: 1
        returned: 1
        omitted: {hidden: 0, scripted: true, unentered: 0}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
- during: close_tab
  action:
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
