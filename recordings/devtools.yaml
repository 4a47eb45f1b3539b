version: 1
scenario: devtools
source: simulator
tools: [cdp_status, click_at, close_tab, console_messages, drag, get_page_content, hand_over, handle_dialog,
  network_requests, open_url, response_body, save_pdf, screenshot, select_text, set_viewport, trusted_click,
  trusted_hover, trusted_press_key, trusted_type, upload_file, wait_for_text]
discovery:
  version: 1
  interactions:
  - request:
      method: GET
      uri: http://127.0.0.1:9222/json/version
      body: null
      headers: {}
    response:
      status: {code: 200, message: OK}
      headers: {}
      body: {string: '{"Browser": "Chrome/156.0.8078.159", "Protocol-Version": "1.3", "webSocketDebuggerUrl":
          "ws://127.0.0.1:9222/devtools/browser/BROWSER"}'}
steps:
- reads:
  - devtools: Browser.setDownloadBehavior
    args: {behavior: default, eventsEnabled: true}
    answer: {}
  - devtools: DOM.disable
    sessionId: SESSION-1
    answer: {}
  - devtools: DOM.removeAttribute
    sessionId: SESSION-1
    args: {nodeId: 3, name: data-arc-mcp-tab}
    answer: {}
  - devtools: DOM.removeAttribute
    sessionId: SESSION-1
    args: {nodeId: 5, name: data-arc-mcp-NONCE-14}
    answer: {}
  - devtools: Emulation.setDeviceMetricsOverride
    sessionId: SESSION-1
    args: {width: 900, height: 0, deviceScaleFactor: 0, mobile: false}
    answer: {}
  - devtools: Emulation.setEmulatedMedia
    sessionId: SESSION-1
    args:
      features:
      - {name: prefers-color-scheme, value: ''}
    answer: {}
  - devtools: Emulation.setFocusEmulationEnabled
    sessionId: SESSION-1
    args: {enabled: true}
    answer: {}
  - devtools: Emulation.setTouchEmulationEnabled
    sessionId: SESSION-1
    args: {enabled: false, maxTouchPoints: 5}
    answer: {}
  - devtools: Input.setInterceptDrags
    sessionId: SESSION-1
    args: {enabled: false}
    answer: {}
  - devtools: Input.setInterceptDrags
    sessionId: SESSION-1
    args: {enabled: true}
    answer: {}
  - devtools: Network.enable
    sessionId: SESSION-1
    args: {maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 1}
    answer: {}
  - devtools: Page.setInterceptFileChooserDialog
    sessionId: SESSION-1
    args: {enabled: false}
    answer: {}
  - devtools: Page.setInterceptFileChooserDialog
    sessionId: SESSION-1
    args: {enabled: true}
    answer: {}
  - devtools: Page.startScreencast
    sessionId: SESSION-1
    args: {format: jpeg, maxWidth: 1, maxHeight: 1}
    answer: {}
  - devtools: Page.stopScreencast
    sessionId: SESSION-1
    answer: {}
  - devtools: Runtime.releaseObjectGroup
    sessionId: SESSION-1
    args: {objectGroup: console}
    answer: {}
  - devtools: Target.setDiscoverTargets
    args:
      discover: true
      filter:
      - {type: page}
      - {type: iframe}
    answer: {}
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
  - devtools: Target.getTargets
    answer:
      targetInfos:
      - {targetId: TARGET-1, url: 'http://127.0.0.1:PORT-1/order.html', type: page}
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
  - page: markTab
    tabId: TAB-1
    args: {name: data-arc-mcp-tab, nonce: NONCE-1}
    answer: {url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete, document: DOCUMENT-1,
      leaving: false}
  - page: ping
    tabId: TAB-1
    answer: {value: false, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: open_url
  action:
    devtools: Target.attachToTarget
    args: {targetId: TARGET-1, flatten: true}
    answer: {sessionId: SESSION-1}
  reads:
  - devtools: DOM.getDocument
    sessionId: SESSION-1
    answer:
      root:
        nodeId: 1
        nodeName: '#document'
        children:
        - {nodeId: 2, nodeName: html}
        - nodeId: 3
          nodeName: HTML
          attributes: [data-arc-mcp-tab, NONCE-1]
- during: open_url
  action:
    devtools: Page.enable
    sessionId: SESSION-1
    answer: {}
  reads:
  - devtools: Page.addScriptToEvaluateOnNewDocument
    sessionId: SESSION-1
    args: {runImmediately: true, worldName: arc-control}
    answer: {identifier: '1'}
  - devtools: Page.addScriptToEvaluateOnNewDocument
    sessionId: SESSION-1
    args: {runImmediately: true}
    answer: {identifier: '1'}
  - devtools: Page.getFrameTree
    sessionId: SESSION-1
    answer:
      frameTree:
        frame: {id: TARGET-1, url: 'http://127.0.0.1:PORT-1/order.html'}
- during: open_url
  action:
    devtools: Target.setAutoAttach
    sessionId: SESSION-1
    args:
      autoAttach: true
      waitForDebuggerOnStart: false
      flatten: true
      filter:
      - {type: iframe}
    answer: {}
  reads:
  - devtools: Browser.getVersion
    answer: {product: Chrome/156.0.8078.159, protocolVersion: '1.3'}
  - event: tab
    args: {tabId: TAB-1}
    answer: {url: 'http://127.0.0.1:PORT-1/order.html', title: Order, location: unpinned}
  - page: drawn
    tabId: TAB-1
    answer: {value: true, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: network_requests
  action:
    devtools: Runtime.enable
    sessionId: SESSION-1
    answer: {}
  events:
  - method: Runtime.executionContextCreated
    sessionId: SESSION-1
    params:
      context:
        id: 1
        origin: http://127.0.0.1:PORT-1
        auxData: {isDefault: true, frameId: TARGET-1}
- during: network_requests
  action:
    devtools: Log.enable
    sessionId: SESSION-1
    answer: {}
- during: network_requests
  action:
    devtools: Network.enable
    sessionId: SESSION-1
    args: {maxTotalBufferSize: 33554432, maxResourceBufferSize: 4194304, maxPostDataSize: 1}
    answer: {}
  reads:
  - devtools: Page.captureScreenshot
    sessionId: SESSION-1
    args: {format: png, optimizeForSpeed: true}
    answer: {data: IMAGE 1280x800}
  - devtools: Page.createIsolatedWorld
    sessionId: SESSION-1
    args: {frameId: TARGET-1, worldName: arc-control}
    answer: {executionContextId: 2}
  - devtools: Runtime.evaluate
    sessionId: SESSION-1
    args: {contextId: 2}
    answer:
      result: {objectId: OBJECT-1}
  - event: tabIds
    args: {tabId: TAB-1}
    answer: [TAB-1]
  - page: beginScreenshot
    sessionId: SESSION-1
    objectId: OBJECT-1
    args: {restricted: false, fullPage: false}
    answer:
      value: {width: 1280, height: 800, density: 1, inner: null, veils: 0}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-2, follows: true}
    answer: {value: late, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: trusted_type
  action:
    page: enterText
    tabId: TAB-1
    args:
      text: Ada
      strokes: null
      clear: false
      token: NONCE-3
      real: true
      onlyReal: true
      target: {selector: '#name', nth: 0, exact: false, verbose: false, form: css, value: '#name',
        name: null, partial: false}
    answer:
      value:
        target:
          tag: input
          text: null
          value: ''
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {id: name}
        matches: 1
        unseen: false
        sent: 0
        need: {text: Ada}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
- during: trusted_type
  action:
    devtools: Input.insertText
    sessionId: SESSION-1
    args: {text: Ada}
    answer: {}
- during: trusted_type
  action:
    page: resume
    sessionId: SESSION-1
    objectId: OBJECT-1
    args: {token: NONCE-3, covered: null}
    answer:
      value:
        target:
          tag: input
          text: null
          value: ''
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {id: name}
        matches: 1
        unseen: false
        after: {tag: input, value: Ada, valueLength: 3}
        landed: true
        changed: true
        edited: true
        elsewhere: false
        full: false
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
  reads:
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-4, follows: true}
    answer: {value: late, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: trusted_press_key
  action:
    page: pressKey
    tabId: TAB-1
    args:
      stroke: {key: Tab, code: Tab, key_code: 9, text: '', modifiers: 0}
      repeat: 1
      command: null
      clip: null
      token: NONCE-5
      real: true
      onlyReal: true
    answer:
      value:
        target: {tag: input, id: name}
        secret: false
        unseen: false
        defaultPrevented: false
        presses: 1
        need:
          stroke: {key: Tab, code: Tab, key_code: 9, text: '', modifiers: 0}
          portable: false
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
- during: trusted_press_key
  action:
    devtools: Input.dispatchKeyEvent
    sessionId: SESSION-1
    args: {type: rawKeyDown, key: Tab, code: Tab, windowsVirtualKeyCode: 9, modifiers: 0, location: 0,
      text: '', unmodifiedText: ''}
    answer: {}
- during: trusted_press_key
  action:
    devtools: Input.dispatchKeyEvent
    sessionId: SESSION-1
    args: {type: keyUp, key: Tab, code: Tab, windowsVirtualKeyCode: 9, modifiers: 0, location: 0}
    answer: {}
- during: trusted_press_key
  action:
    page: resume
    sessionId: SESSION-1
    objectId: OBJECT-1
    args: {token: NONCE-5, covered: null}
    answer:
      value:
        target: {tag: input, id: name}
        secret: false
        unseen: false
        defaultPrevented: false
        presses: 1
        dropped: false
        invalid: null
        activeElement: {tag: input, id: town}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
  reads:
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-6, follows: true}
    answer: {value: late, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: trusted_hover
  action:
    page: hover
    sessionId: SESSION-1
    objectId: OBJECT-1
    args:
      token: NONCE-7
      real: true
      onlyReal: true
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
        real: true
        at: {x: 60, y: 175}
        unseen: false
        need:
          at: {x: 60, y: 175}
          foreignFrames: false
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
- during: trusted_hover
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mouseMoved, x: 60, y: 175}
    answer: {}
- during: trusted_hover
  action:
    page: resume
    sessionId: SESSION-1
    objectId: OBJECT-1
    args: {token: NONCE-7, covered: null}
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
        real: true
        at: {x: 60, y: 175}
        unseen: false
        hoverApplied: true
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
  reads:
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-8, follows: true}
    answer: {value: late, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: trusted_click
  action:
    page: click
    sessionId: SESSION-1
    objectId: OBJECT-1
    args:
      strict: true
      how: {button: left, count: 1, modifiers: 0}
      token: NONCE-9
      real: true
      onlyReal: true
      target: {selector: '#stock', nth: 0, exact: false, verbose: false, form: css, value: '#stock',
        name: null, partial: false}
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
        real: true
        at: {x: 60, y: 175}
        unseen: false
        need:
          at: {x: 60, y: 175}
          foreignFrames: false
          button: left
          count: 1
          modifiers: 0
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
- during: trusted_click
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mouseMoved, x: 60, y: 175}
    answer: {}
- during: trusted_click
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mousePressed, button: left, buttons: 1, force: 0.5, clickCount: 1, x: 60, y: 175}
    answer: {}
- during: trusted_click
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mouseReleased, button: left, clickCount: 1, x: 60, y: 175}
    answer: {}
  events:
  - method: Network.requestWillBeSent
    sessionId: SESSION-1
    params:
      requestId: REQUEST-1
      timestamp: 946684800
      type: Fetch
      wallTime: 946684800
      documentURL: http://127.0.0.1:PORT-1/order.html
      request:
        url: http://127.0.0.1:PORT-1/stock.json
        method: GET
        headers: {}
  - method: Runtime.consoleAPICalled
    sessionId: SESSION-1
    params:
      type: log
      args:
      - {type: string, value: asking for stock}
      executionContextId: 1
      timestamp: 946684800000
      stackTrace:
        callFrames:
        - {url: 'http://127.0.0.1:PORT-1/order.html', lineNumber: 29}
- during: trusted_click
  action:
    page: resume
    sessionId: SESSION-1
    objectId: OBJECT-1
    args: {token: NONCE-9, covered: null}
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
        real: true
        at: {x: 60, y: 175}
        unseen: false
        chooser: false
        invalid: null
        coveredBy: null
        hidden: false
        pressedOnly: false
        opensInNewTab: null
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
  events:
  - method: Network.responseReceived
    sessionId: SESSION-1
    params:
      requestId: REQUEST-1
      timestamp: 946684800
      type: Fetch
      response:
        headers: {}
        status: 200
        statusText: OK
        mimeType: application/json
  - method: Network.loadingFinished
    sessionId: SESSION-1
    params: {requestId: REQUEST-1, timestamp: 946684800, encodedDataLength: 0}
  reads:
  - devtools: Network.getResponseBody
    sessionId: SESSION-1
    args: {requestId: REQUEST-1}
    answer: {body: '{"lamps": 3}

        ', base64Encoded: false}
  - page: aimAtElement
    sessionId: SESSION-1
    objectId: OBJECT-1
    args:
      presses: true
      token: NONCE-12
      target: {selector: '#lamp', nth: 0, exact: false, verbose: false, form: css, value: '#lamp',
        name: null, partial: false}
    answer:
      value:
        element:
          tag: span
          text: Lamp
          value: null
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {id: lamp, draggable: 'true'}
        at: {x: 60, y: 135}
        unseen: false
        foreignFrames: false
        matches: 1
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
  - page: chooseElement
    sessionId: SESSION-1
    objectId: OBJECT-1
    args:
      token: NONCE-11
      target: {selector: '#basket', nth: 0, exact: false, verbose: false, form: css, value: '#basket',
        name: null, partial: false}
    answer:
      value:
        element:
          tag: span
          text: Basket
          value: null
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {id: basket}
        at: {x: 0, y: 0}
        unseen: false
        matches: 1
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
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
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-10, follows: true}
    answer: {value: late, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: drag
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mouseMoved, x: 60, y: 135}
    answer: {}
- during: drag
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mousePressed, button: left, buttons: 1, force: 0.5, clickCount: 1, x: 60, y: 135}
    answer: {}
  reads:
  - page: askWitness
    sessionId: SESSION-1
    objectId: OBJECT-1
    args: {token: NONCE-12, question: outcome, last: false}
    answer:
      value: {pressed: true, dropped: false, intruder: null, dragging: false}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
- during: drag
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mouseMoved, button: left, buttons: 1, force: 0.5, x: 54, y: 135}
    answer: {}
  events:
  - method: Input.dragIntercepted
    sessionId: SESSION-1
    params:
      data:
        items:
        - {mimeType: text/plain, data: lamp}
        dragOperationsMask: -1
  reads:
  - page: askWitness
    sessionId: SESSION-1
    objectId: OBJECT-1
    args: {token: NONCE-11, question: whereNow, last: false}
    answer:
      value:
        at: {x: 180, y: 135}
        coveredBy: null
        foreignFrames: false
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
- during: drag
  action:
    devtools: Input.dispatchDragEvent
    sessionId: SESSION-1
    args:
      type: dragEnter
      x: 120
      y: 135
      data:
        items:
        - {mimeType: text/plain, data: lamp}
        dragOperationsMask: -1
    answer: {}
- during: drag
  action:
    devtools: Input.dispatchDragEvent
    sessionId: SESSION-1
    args:
      type: dragOver
      x: 120
      y: 135
      data:
        items:
        - {mimeType: text/plain, data: lamp}
        dragOperationsMask: -1
    answer: {}
- during: drag
  action:
    devtools: Input.dispatchDragEvent
    sessionId: SESSION-1
    args:
      type: dragOver
      x: 180
      y: 135
      data:
        items:
        - {mimeType: text/plain, data: lamp}
        dragOperationsMask: -1
    answer: {}
- during: drag
  action:
    devtools: Input.dispatchDragEvent
    sessionId: SESSION-1
    args:
      type: dragOver
      x: 180
      y: 135
      data:
        items:
        - {mimeType: text/plain, data: lamp}
        dragOperationsMask: -1
    answer: {}
- during: drag
  action:
    devtools: Input.dispatchDragEvent
    sessionId: SESSION-1
    args:
      type: drop
      x: 180
      y: 135
      data:
        items:
        - {mimeType: text/plain, data: lamp}
        dragOperationsMask: -1
    answer: {}
- during: drag
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mouseReleased, button: left, clickCount: 1, x: 180, y: 135}
    answer: {}
  reads:
  - page: askWitness
    sessionId: SESSION-1
    objectId: OBJECT-1
    args: {token: NONCE-11, question: outcome, last: true}
    answer:
      value: {pressed: false, dropped: true, intruder: null, dragging: true}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
  - page: askWitness
    sessionId: SESSION-1
    objectId: OBJECT-1
    args: {token: NONCE-12, question: outcome, last: true}
    answer:
      value: {pressed: true, dropped: true, intruder: null, dragging: true}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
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
        text: In the basket
        length: 13
        end: 13
        matched: 1
        returned: 1
        omitted: {hidden: 0, scripted: true, unentered: 0}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-13, follows: true}
    answer: {value: late, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: upload_file
  action:
    page: beginUpload
    tabId: TAB-1
    args:
      count: 1
      target: {selector: '#sketch', nth: 0, exact: false, verbose: false, form: css, value: '#sketch',
        name: null, partial: false}
    answer:
      value: {matches: 1, tag: <input#sketch>, isInput: true}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
- during: upload_file
  action:
    page: markFileInput
    tabId: TAB-1
    args: {mark: data-arc-mcp-NONCE-14}
    answer: {value: true, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
  reads:
  - devtools: DOM.getDocument
    sessionId: SESSION-1
    args: {depth: 0}
    answer:
      root: {nodeId: 4, nodeName: '#document'}
  - devtools: DOM.getSearchResults
    sessionId: SESSION-1
    args: {searchId: SEARCH-1, fromIndex: 0, toIndex: 1}
    answer:
      nodeIds: [5]
  - devtools: DOM.performSearch
    sessionId: SESSION-1
    args: {query: data-arc-mcp-NONCE-14}
    answer: {searchId: SEARCH-1, resultCount: 1}
- during: upload_file
  action:
    devtools: DOM.setFileInputFiles
    sessionId: SESSION-1
    args:
      nodeId: 5
      files: [sketch.txt]
    answer: {}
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
        mutations: 2
        edited: true
        pauseMs: 0
        undone: null
        opens: null
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-15, follows: true}
    answer: {value: late, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: click_at
  action:
    page: clickPoint
    sessionId: SESSION-1
    objectId: OBJECT-1
    args:
      point: {x: 20, y: 20}
      how: {button: left, count: 1, modifiers: 0}
      token: NONCE-16
      real: true
      onlyReal: true
    answer:
      value:
        urlBefore: http://127.0.0.1:PORT-1/order.html
        matches: 1
        clicked:
          tag: h1
          text: Order a lamp
          value: null
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {}
        at: {x: 20, y: 20}
        unseen: false
        need:
          at: {x: 20, y: 20}
          foreignFrames: false
          button: left
          count: 1
          modifiers: 0
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
- during: click_at
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mouseMoved, x: 20, y: 20}
    answer: {}
- during: click_at
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mousePressed, button: left, buttons: 1, force: 0.5, clickCount: 1, x: 20, y: 20}
    answer: {}
- during: click_at
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mouseReleased, button: left, clickCount: 1, x: 20, y: 20}
    answer: {}
- during: click_at
  action:
    page: resume
    sessionId: SESSION-1
    objectId: OBJECT-1
    args: {token: NONCE-16, covered: null}
    answer:
      value:
        urlBefore: http://127.0.0.1:PORT-1/order.html
        matches: 1
        clicked:
          tag: h1
          text: Order a lamp
          value: null
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {}
        at: {x: 20, y: 20}
        unseen: false
        chooser: false
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
  reads:
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-17, follows: true}
    answer: {value: late, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: select_text
  action:
    page: selectText
    tabId: TAB-1
    args: {text: In the basket, occurrence: 0}
    answer:
      value: {selected: In the basket, matches: 1, editable: false}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  reads:
  - devtools: Page.captureScreenshot
    sessionId: SESSION-1
    args: {format: jpeg, optimizeForSpeed: true, quality: 0}
    answer: {data: IMAGE 1x1}
  - devtools: Page.printToPDF
    sessionId: SESSION-1
    args: {paperWidth: 8.27, paperHeight: 11.69, landscape: false, printBackground: true}
    answer: {data: JVBERi0=}
  - page: historyLength
    tabId: TAB-1
    answer: {value: 1, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete, document: DOCUMENT-1,
      leaving: false}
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
  - page: selectorPresence
    tabId: TAB-1
    args:
      target: {selector: '#status', nth: 0, exact: false, verbose: false, form: css, value: '#status',
        name: null, partial: false}
    answer:
      value:
        count: 1
        visible: 1
        first:
          tag: p
          text: In the basket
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
  - page: viewport
    tabId: TAB-1
    answer:
      value: {width: 900, height: 800, colorScheme: light}
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-1
      leaving: false
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-18, follows: true}
    answer: {value: late, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
  - page: watch
    tabId: TAB-1
    args: {id: NONCE-19, follows: true}
    answer: {value: late, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: trusted_click
  action:
    page: click
    sessionId: SESSION-1
    objectId: OBJECT-1
    args:
      strict: true
      how: {button: left, count: 1, modifiers: 0}
      token: NONCE-20
      real: true
      onlyReal: true
      target: {selector: '#cancel', nth: 0, exact: false, verbose: false, form: css, value: '#cancel',
        name: null, partial: false}
    answer:
      value:
        matches: 1
        urlBefore: http://127.0.0.1:PORT-1/order.html
        clicked:
          tag: button
          text: Cancel
          value: ''
          href: null
          visible: true
          disabled: false
          checked: null
          attrs: {id: cancel}
        control: null
        real: true
        at: {x: 310.19, y: 175}
        unseen: false
        need:
          at: {x: 310.19, y: 175}
          foreignFrames: false
          button: left
          count: 1
          modifiers: 0
      url: http://127.0.0.1:PORT-1/order.html
      title: Order
      ready: complete
      document: DOCUMENT-2
      leaving: false
- during: trusted_click
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mouseMoved, x: 310.19, y: 175}
    answer: {}
- during: trusted_click
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mousePressed, button: left, buttons: 1, force: 0.5, clickCount: 1, x: 310.19, y: 175}
    answer: {}
- during: trusted_click
  action:
    devtools: Input.dispatchMouseEvent
    sessionId: SESSION-1
    args: {type: mouseReleased, button: left, clickCount: 1, x: 310.19, y: 175}
  events:
  - method: Page.javascriptDialogOpening
    sessionId: SESSION-1
    params: {url: 'http://127.0.0.1:PORT-1/order.html', type: confirm, message: 'Cancel the order?',
      defaultPrompt: '', hasBrowserHandler: true}
- during: handle_dialog
  action:
    devtools: Page.handleJavaScriptDialog
    sessionId: SESSION-1
    args: {accept: true, promptText: ''}
    answer: {}
  events:
  - method: Page.javascriptDialogClosed
    sessionId: SESSION-1
    params: {}
  reads:
  - page: textPresence
    tabId: TAB-1
    args:
      target: null
      texts: [Cancelled]
      caseSensitive: false
      sendText: false
    answer:
      value: {scopeMatches: null, textLength: 119, matched: Cancelled, context: ite Green Sketch Lamp
          Basket Check stock Place order Cancel Cancelled Last receipt}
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
