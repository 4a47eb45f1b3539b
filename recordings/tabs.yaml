version: 1
scenario: tabs
source: simulator
tools: [arc_status, claim_tab, close_own_tabs, close_tab, focus_space, get_current_tab, go_back, go_forward,
  list_spaces, list_tabs, open_url, release_tab, reload_tab, sidebar_tree, stop_loading, switch_to_tab,
  wait_for_load]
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
  - page: ping
    tabId: TAB-1
    answer: {value: false, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-1, leaving: false}
- during: open_url
  action:
    event: navigate
    args: {tabId: TAB-1, url: 'http://127.0.0.1:PORT-1/receipt.html'}
    answer: null
  reads:
  - event: addressOnceLoaded
    args: {tabId: TAB-1}
    answer: {url: 'http://127.0.0.1:PORT-1/receipt.html', location: unpinned}
  - page: historyLength
    tabId: TAB-1
    answer: {value: 2, url: 'http://127.0.0.1:PORT-1/receipt.html', title: Receipt, ready: complete,
      document: DOCUMENT-2, leaving: false}
  - page: ping
    tabId: TAB-1
    answer: {value: false, url: 'http://127.0.0.1:PORT-1/receipt.html', title: Receipt, ready: complete,
      document: DOCUMENT-2, leaving: false}
- during: go_back
  action:
    page: traverse
    tabId: TAB-1
    args: {delta: -1}
    answer: {url: 'http://127.0.0.1:PORT-1/receipt.html', title: Receipt, ready: complete, document: DOCUMENT-2,
      leaving: true}
  reads:
  - event: addressOnceLoaded
    args: {tabId: TAB-1}
    answer: {url: 'http://127.0.0.1:PORT-1/order.html', location: unpinned}
  - page: historyLength
    tabId: TAB-1
    answer: {value: 2, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete, document: DOCUMENT-3,
      leaving: false}
  - page: ping
    tabId: TAB-1
    answer: {value: false, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-3, leaving: false}
- during: go_forward
  action:
    page: traverse
    tabId: TAB-1
    args: {delta: 1}
    answer: {url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete, document: DOCUMENT-3,
      leaving: true}
  reads:
  - event: addressOnceLoaded
    args: {tabId: TAB-1}
    answer: {url: 'http://127.0.0.1:PORT-1/receipt.html', location: unpinned}
  - page: ping
    tabId: TAB-1
    answer: {value: false, url: 'http://127.0.0.1:PORT-1/receipt.html', title: Receipt, ready: complete,
      document: DOCUMENT-4, leaving: false}
- during: reload_tab
  action:
    event: reload
    args: {tabId: TAB-1}
    answer: null
  reads:
  - page: ping
    tabId: TAB-1
    answer: {value: false, url: 'http://127.0.0.1:PORT-1/receipt.html', title: Receipt, ready: complete,
      document: DOCUMENT-5, leaving: false}
- during: stop_loading
  action:
    event: stop
    args: {tabId: TAB-1}
    answer: null
  reads:
  - event: tab
    args: {tabId: TAB-1}
    answer: {url: 'http://127.0.0.1:PORT-1/receipt.html', title: Receipt, location: unpinned}
- during: open_url
  action: {event: launch, answer: false}
  reads:
  - event: focusedWindow
    args: {process: Arc}
    answer: bigBrowserWindow-WINDOW-1
  - event: windowState
    args: {windowId: WINDOW-2}
    answer: {visible: true, holdsTabs: true}
- during: open_url
  action:
    event: pushTab
    args: {windowId: WINDOW-2, spaceId: null, url: 'http://127.0.0.1:PORT-1/order.html'}
    answer:
      before: [TAB-1]
      pushedId: TAB-2
  reads:
  - event: activeTabId
    args: {windowId: WINDOW-2}
    answer: TAB-2
  - event: focusedWindow
    args: {process: Arc}
    answer: bigBrowserWindow-WINDOW-2
  - event: windows
    answer:
    - {id: WINDOW-2, activeTabId: TAB-2}
    - {id: WINDOW-1, activeTabId: null}
- during: open_url
  action:
    event: focusWindow
    args: {process: Arc, window: bigBrowserWindow-WINDOW-1}
    answer: true
  reads:
  - event: addressOnceLoaded
    args: {tabId: TAB-2}
    answer: {url: 'http://127.0.0.1:PORT-1/order.html', location: unpinned}
  - event: focusedWindow
    args: {process: Arc}
    answer: bigBrowserWindow-WINDOW-1
  - event: listing
    answer:
    - id: WINDOW-1
      activeTabId: null
      activeSpaceId: SPACE-1
      tabs:
        ids: [TAB-1, TAB-2]
        titles: [Receipt, Order]
        urls: ['http://127.0.0.1:PORT-1/receipt.html', 'http://127.0.0.1:PORT-1/order.html']
        locations: [unpinned, unpinned]
      spaces:
      - id: SPACE-1
        title: (scrubbed)
        tabIds: [TAB-1, TAB-2]
      - id: SPACE-2
        title: (scrubbed)
        tabIds: []
    - id: WINDOW-2
      activeTabId: TAB-2
      activeSpaceId: SPACE-1
      tabs:
        ids: [TAB-1, TAB-2]
        titles: [Receipt, Order]
        urls: ['http://127.0.0.1:PORT-1/receipt.html', 'http://127.0.0.1:PORT-1/order.html']
        locations: [unpinned, unpinned]
      spaces:
      - id: SPACE-1
        title: (scrubbed)
        tabIds: [TAB-1, TAB-2]
      - id: SPACE-2
        title: (scrubbed)
        tabIds: []
  - event: loading
    args: {tabId: TAB-2}
    answer: false
  - event: windows
    answer:
    - {id: WINDOW-1, activeTabId: null}
    - {id: WINDOW-2, activeTabId: TAB-2}
  - page: ping
    tabId: TAB-2
    answer: {value: false, url: 'http://127.0.0.1:PORT-1/order.html', title: Order, ready: complete,
      document: DOCUMENT-6, leaving: false}
- during: switch_to_tab
  action:
    event: select
    args: {windowId: WINDOW-2, tabId: TAB-1}
    answer: null
  reads:
  - event: activeTabId
    args: {windowId: WINDOW-2}
    answer: TAB-1
  - event: listing
    answer:
    - id: WINDOW-1
      activeTabId: null
      activeSpaceId: SPACE-1
      tabs:
        ids: [TAB-1, TAB-2]
        titles: [Receipt, Order]
        urls: ['http://127.0.0.1:PORT-1/receipt.html', 'http://127.0.0.1:PORT-1/order.html']
        locations: [unpinned, unpinned]
      spaces:
      - id: SPACE-1
        title: (scrubbed)
        tabIds: [TAB-1, TAB-2]
      - id: SPACE-2
        title: (scrubbed)
        tabIds: []
    - id: WINDOW-2
      activeTabId: TAB-1
      activeSpaceId: SPACE-1
      tabs:
        ids: [TAB-1, TAB-2]
        titles: [Receipt, Order]
        urls: ['http://127.0.0.1:PORT-1/receipt.html', 'http://127.0.0.1:PORT-1/order.html']
        locations: [unpinned, unpinned]
      spaces:
      - id: SPACE-1
        title: (scrubbed)
        tabIds: [TAB-1, TAB-2]
      - id: SPACE-2
        title: (scrubbed)
        tabIds: []
  - event: view
    args: {windowId: WINDOW-2}
    answer: {activeTabId: TAB-1, activeSpaceId: SPACE-1}
  - event: windows
    answer:
    - {id: WINDOW-1, activeTabId: null}
    - {id: WINDOW-2, activeTabId: TAB-1}
- during: focus_space
  action:
    event: focusSpace
    args: {windowId: WINDOW-1, spaceId: SPACE-1}
    answer: null
  reads:
  - event: desktopWindows
    args: {process: Arc}
    answer:
    - identifier: bigBrowserWindow-WINDOW-1
      frame: [40, 40, 1200, 800]
      minimized: false
    - identifier: bigBrowserWindow-WINDOW-2
      frame: [70, 70, 1200, 800]
      minimized: false
  - event: view
    args: {windowId: WINDOW-1}
    answer: {activeTabId: null, activeSpaceId: SPACE-1}
- during: close_tab
  action:
    event: close
    args: {tabId: TAB-1}
    answer: null
  reads:
  - event: activeTabId
    args: {windowId: WINDOW-2}
    answer: null
  - event: listing
    answer:
    - id: WINDOW-1
      activeTabId: null
      activeSpaceId: SPACE-1
      tabs:
        ids: [TAB-2]
        titles: [Order]
        urls: ['http://127.0.0.1:PORT-1/order.html']
        locations: [unpinned]
      spaces:
      - id: SPACE-1
        title: (scrubbed)
        tabIds: [TAB-2]
      - id: SPACE-2
        title: (scrubbed)
        tabIds: []
    - id: WINDOW-2
      activeTabId: null
      activeSpaceId: SPACE-1
      tabs:
        ids: [TAB-2]
        titles: [Order]
        urls: ['http://127.0.0.1:PORT-1/order.html']
        locations: [unpinned]
      spaces:
      - id: SPACE-1
        title: (scrubbed)
        tabIds: [TAB-2]
      - id: SPACE-2
        title: (scrubbed)
        tabIds: []
  - event: tab
    args: {tabId: TAB-1}
    error: {text: (scrubbed), number: -1728}
  - event: windows
    answer:
    - {id: WINDOW-1, activeTabId: null}
    - {id: WINDOW-2, activeTabId: null}
- during: close_own_tabs
  action:
    event: close
    args: {tabId: TAB-2}
    answer: null
  reads:
  - event: tab
    args: {tabId: TAB-2}
    error: {text: (scrubbed), number: -1728}
