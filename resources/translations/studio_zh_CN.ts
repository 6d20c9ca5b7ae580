<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
    <context>
        <name>studio</name>
        <message>
            <source>    now:      {text}</source>
            <translation>    现在：{text}</translation>
        </message>
        <message>
            <source>    recorded: {text}</source>
            <translation>    录制：{text}</translation>
        </message>
        <message>
            <source>  {place}</source>
            <translation>  {place}</translation>
        </message>
        <message>
            <source># Imports and helpers for all nodes</source>
            <translation># 所有节点共用的导入和辅助函数</translation>
        </message>
        <message>
            <source>&amp;Edit</source>
            <translation>编辑(&amp;E)</translation>
        </message>
        <message>
            <source>&amp;File</source>
            <translation>文件(&amp;F)</translation>
        </message>
        <message>
            <source>&amp;Graph</source>
            <translation>图(&amp;G)</translation>
        </message>
        <message>
            <source>&amp;Help</source>
            <translation>帮助(&amp;H)</translation>
        </message>
        <message>
            <source>&amp;Run</source>
            <translation>运行(&amp;R)</translation>
        </message>
        <message>
            <source>&amp;Thread</source>
            <translation>会话(&amp;T)</translation>
        </message>
        <message>
            <source>&amp;View</source>
            <translation>视图(&amp;V)</translation>
        </message>
        <message>
            <source>&amp;Window</source>
            <translation>窗口(&amp;W)</translation>
        </message>
        <message>
            <source>(nothing)</source>
            <translation>（无）</translation>
        </message>
        <message>
            <source>({text})</source>
            <translation>({text})</translation>
        </message>
        <message>
            <source>1 field</source>
            <translation>1 个字段</translation>
        </message>
        <message>
            <source>1 handoff</source>
            <translation>1 个交接</translation>
        </message>
        <message>
            <source>1 item</source>
            <translation>1 项</translation>
        </message>
        <message>
            <source>1 key changed</source>
            <translation>1 个键有变化</translation>
        </message>
        <message>
            <source>1 node</source>
            <translation>1 个节点</translation>
        </message>
        <message>
            <source>1 problem</source>
            <translation>1 个问题</translation>
        </message>
        <message>
            <source>1 round</source>
            <translation>1 轮</translation>
        </message>
        <message>
            <source>1 rule</source>
            <translation>1 条规则</translation>
        </message>
        <message>
            <source>1 tool</source>
            <translation>1 个工具</translation>
        </message>
        <message>
            <source>95% intervals</source>
            <translation>95% 置信区间</translation>
        </message>
        <message>
            <source>A Loop needs a drawn project, which resets its count for each run. Here, count in a Python node and set the count to 0 before the first round.</source>
            <translation>循环节点需要画布项目，因为只有它会在每次运行时重置计数。在这里，请在 Python 节点中计数，并在第一轮之前将计数设为 0。</translation>
        </message>
        <message>
            <source>A Python expression. Used by context keys and by a pydantic state.</source>
            <translation>Python 表达式。用于上下文键和 pydantic 状态。</translation>
        </message>
        <message>
            <source>A Send</source>
            <translation>一个 Send</translation>
        </message>
        <message>
            <source>A Send goes to a node, and END is not one.</source>
            <translation>Send 必须发往节点，而 END 不是节点。</translation>
        </message>
        <message>
            <source>A Send is made by the routing function. Add it there.</source>
            <translation>Send 由路由函数生成。请在那里添加。</translation>
        </message>
        <message>
            <source>A Send’s payload can be edited, but not deleted.</source>
            <translation>Send 的载荷可以编辑，但不能删除。</translation>
        </message>
        <message>
            <source>A URL must begin with http://, https:// or postgresql://.</source>
            <translation>URL 必须以 http://、https:// 或 postgresql:// 开头。</translation>
        </message>
        <message>
            <source>A bare {name} keeps its type, and one in quotes is text. Write a key as ${env:MY_API_KEY}.</source>
            <translation>单独的 {name} 保留其类型，加引号则为文本。密钥请写成 ${env:MY_API_KEY}。</translation>
        </message>
        <message>
            <source>A cache price that is left empty is the input price.</source>
            <translation>缓存价格留空时按输入价格计算。</translation>
        </message>
        <message>
            <source>A chain cannot be served. Call it from a node of a graph.</source>
            <translation>链不能作为服务运行。请在图的节点中调用它。</translation>
        </message>
        <message>
            <source>A chain is edited in its code. The picture follows each time you save the file.</source>
            <translation>链需在代码中编辑。每次保存文件后，图会随之更新。</translation>
        </message>
        <message>
            <source>A checkpoint holds an error only as text, so that is what this handler gets.</source>
            <translation>检查点只以文本形式保存错误，因此该处理程序得到的是文本。</translation>
        </message>
        <message>
            <source>A choice in “{name}” is not a {type}, as “{key}” is. Correct it.</source>
            <translation>“{name}”中有一个选项不是 {type}，而“{key}”是该类型。请更正。</translation>
        </message>
        <message>
            <source>A class cannot have a field called “{name}”.</source>
            <translation>类不能有名为“{name}”的字段。</translation>
        </message>
        <message>
            <source>A coding agent is debugging this graph.</source>
            <translation>一个编程智能体正在调试此图。</translation>
        </message>
        <message>
            <source>A command</source>
            <translation>命令</translation>
        </message>
        <message>
            <source>A conversation that remembers its thread, trimmed to fit the model.</source>
            <translation>能记住本会话内容的对话，并按模型的容量裁剪。</translation>
        </message>
        <message>
            <source>A data folder holds threads of any graph. Name the graph’s file.</source>
            <translation>数据文件夹可存放任何图的会话。请指定图所在的文件。</translation>
        </message>
        <message>
            <source>A data folder is only read. Open the thread on its code to run it.</source>
            <translation>数据文件夹是只读的。要运行会话，请基于其代码打开。</translation>
        </message>
        <message>
            <source>A database holds threads, and no graph. Name the project or a server.</source>
            <translation>数据库只保存会话，不含图。请指定项目或服务器。</translation>
        </message>
        <message>
            <source>A database is only read. Copy the thread into a project to run it.</source>
            <translation>数据库只能读取。请把会话复制到项目中再运行。</translation>
        </message>
        <message>
            <source>A fastembed model, downloaded on first use. For Chinese: BAAI/bge-small-zh-v1.5.</source>
            <translation>fastembed 模型，首次使用时下载。中文可用 BAAI/bge-small-zh-v1.5。</translation>
        </message>
        <message>
            <source>A field called “{key}” hides that name from the type of “{user}”. Rename the key.</source>
            <translation>名为“{key}”的字段会使“{user}”的类型找不到该名称。请重命名这个键。</translation>
        </message>
        <message>
            <source>A field cannot be called “{key}”. Rename the key.</source>
            <translation>字段不能命名为“{key}”。请重命名该键。</translation>
        </message>
        <message>
            <source>A field holds text that could not be applied, and so cannot be saved:</source>
            <translation>某个字段中的文本未能应用，因此无法保存：</translation>
        </message>
        <message>
            <source>A fifth of the size</source>
            <translation>长度的五分之一</translation>
        </message>
        <message>
            <source>A file and the graph’s name, or the call that makes it, as in flow.py:build(2).</source>
            <translation>文件和图的名称，或创建图的调用，例如 flow.py:build(2)。</translation>
        </message>
        <message>
            <source>A file is still being read.</source>
            <translation>还有文件正在读取。</translation>
        </message>
        <message>
            <source>A fork runs inside your program, with this run’s own context. Its database connections, models and tools are the real ones, and what they do is not undone. Its nodes write nothing to the program’s checkpointer or store, except through a worker that the program has running. The program does not get the fork’s result.</source>
            <translation>分叉在你的程序内部运行，使用这次运行自己的上下文。其中的数据库连接、模型和工具都是真实的，它们所做的事不会撤销。它的节点不会写入程序的检查点存储器或存储，除非经由程序已在运行的后台工作线程。程序不会得到分叉的结果。</translation>
        </message>
        <message>
            <source>A form</source>
            <translation>表单</translation>
        </message>
        <message>
            <source>A graph inside a node. Keys of the same name pass in and out.</source>
            <translation>节点内的一张图。同名的键会传入和传出。</translation>
        </message>
        <message>
            <source>A hand-written graph keeps its name and shared code in its files.</source>
            <translation>手写图的名称和共享代码保存在它自己的文件中。</translation>
        </message>
        <message>
            <source>A hand-written key has a name, a type and a reducer, and nothing else.</source>
            <translation>手写的键只有名称、类型和归并函数。</translation>
        </message>
        <message>
            <source>A hand-written part cannot change its kind. Add a new one.</source>
            <translation>手写的部分不能更改种类。请添加一个新的。</translation>
        </message>
        <message>
            <source>A hand-written program sets up its models and tools in its own code.</source>
            <translation>手写程序在自己的代码中设置模型和工具。</translation>
        </message>
        <message>
            <source>A join waits for nodes on both sides. Select all of its sources, or none.</source>
            <translation>有一个汇合同时等待两侧的节点。请选中它的全部来源，或一个都不选。</translation>
        </message>
        <message>
            <source>A join waits for nodes, and START is not one.</source>
            <translation>汇合等待的是节点，而 START 不是节点。</translation>
        </message>
        <message>
            <source>A key of a Python class cannot be called “{name}”. Use a Python name.</source>
            <translation>Python 类的键不能命名为“{name}”。请使用 Python 名称。</translation>
        </message>
        <message>
            <source>A key or password is not sent to {server} unencrypted. Use https.</source>
            <translation>密钥或密码不会以未加密方式发送到 {server}。请使用 https。</translation>
        </message>
        <message>
            <source>A key was renamed or removed during this run, which a case cannot repeat. Run it again on the new code, and save that.</source>
            <translation>本次运行中有键被重命名或删除，用例无法重现这一点。请在新代码上重新运行，再保存。</translation>
        </message>
        <message>
            <source>A key's name is made of letters, digits and _, and starts with a letter.</source>
            <translation>键名由字母、数字和 _ 组成，并以字母开头。</translation>
        </message>
        <message>
            <source>A label is what the routing function returns. Change it there.</source>
            <translation>标签就是路由函数的返回值。请在那里更改。</translation>
        </message>
        <message>
            <source>A lead agent gives tasks to two sub-agents at once, and has a third write the report.</source>
            <translation>主智能体同时把任务交给两个子智能体，再让第三个撰写报告。</translation>
        </message>
        <message>
            <source>A list of messages gets the message, and any other key gets its text.</source>
            <translation>消息列表得到整条消息，其他键得到消息的文本。</translation>
        </message>
        <message>
            <source>A list with commas</source>
            <translation>逗号分隔的列表</translation>
        </message>
        <message>
            <source>A live run needs the real value of {names}. Set it as a variable, or give it in the context or config.</source>
            <translation>实际运行需要 {names} 的真实值。请把它设为环境变量，或在上下文或配置中给出。</translation>
        </message>
        <message>
            <source>A memory needs a key, and a value that is an object, as in {"text": "…"}.</source>
            <translation>一条记忆需要一个键和一个对象值，例如 {"text": "…"}。</translation>
        </message>
        <message>
            <source>A message may have {most} files, of {largest} MB in all.</source>
            <translation>一条消息最多可带 {most} 个文件，共 {largest} MB。</translation>
        </message>
        <message>
            <source>A model decides which team works next. Each team is a subgraph.</source>
            <translation>由模型决定接下来哪个团队工作。每个团队是一张子图。</translation>
        </message>
        <message>
            <source>A model judges</source>
            <translation>由模型评判</translation>
        </message>
        <message>
            <source>A model needs a name.</source>
            <translation>模型需要一个名称。</translation>
        </message>
        <message>
            <source>A model reads the text and picks a route by its label and description.</source>
            <translation>模型阅读文本，按标签和描述选择一条路由。</translation>
        </message>
        <message>
            <source>A model that calls a calculator, a clock and a Python function until it can answer.</source>
            <translation>模型反复调用计算器、时钟和 Python 函数，直到能够回答。</translation>
        </message>
        <message>
            <source>A name in the file, or a Python expression that makes the graph.</source>
            <translation>文件中的名称，或生成该图的 Python 表达式。</translation>
        </message>
        <message>
            <source>A name, or a context key. The model never chooses it.</source>
            <translation>一个名称或上下文键。模型不会自行选择。</translation>
        </message>
        <message>
            <source>A namespace may have lost its last item.</source>
            <translation>某个命名空间可能已失去最后一项。</translation>
        </message>
        <message>
            <source>A new @tool function</source>
            <translation>新的 @tool 函数</translation>
        </message>
        <message>
            <source>A new node…</source>
            <translation>新节点…</translation>
        </message>
        <message>
            <source>A new value</source>
            <translation>新值</translation>
        </message>
        <message>
            <source>A node needs a name.</source>
            <translation>节点需要一个名称。</translation>
        </message>
        <message>
            <source>A node that finished in this step wrote to something that no longer exists.</source>
            <translation>在这一步完成的某个节点，写入的对象已不存在。</translation>
        </message>
        <message>
            <source>A node's name cannot hold “{character}”.</source>
            <translation>节点名称不能包含“{character}”。</translation>
        </message>
        <message>
            <source>A node’s result is a JSON object with keys among: {keys}.</source>
            <translation>节点的结果是一个 JSON 对象，可用的键有：{keys}。</translation>
        </message>
        <message>
            <source>A note for the model</source>
            <translation>给模型的备注</translation>
        </message>
        <message>
            <source>A note for the model, if you reject</source>
            <translation>给模型的备注（拒绝时）</translation>
        </message>
        <message>
            <source>A notebook cannot be served. Save it as a .py file.</source>
            <translation>笔记本不能作为服务运行。请将其另存为 .py 文件。</translation>
        </message>
        <message>
            <source>A notebook is edited in Jupyter, or in your own editor.</source>
            <translation>请在 Jupyter 或你自己的编辑器中编辑笔记本。</translation>
        </message>
        <message>
            <source>A notebook is edited in Jupyter, which would overwrite any change made here. The picture follows each time you save it there.</source>
            <translation>请在 Jupyter 中编辑笔记本，它会覆盖在此所做的更改。每次在那里保存，图都会随之更新。</translation>
        </message>
        <message>
            <source>A pause blocks the program’s event loop, so its other work waits too.</source>
            <translation>暂停会阻塞程序的事件循环，程序的其他工作也会等待。</translation>
        </message>
        <message>
            <source>A paused line blocks the event loop, on which a fork would run. Step out of its node first.</source>
            <translation>暂停的代码行阻塞了分叉所需的事件循环。请先步出其节点。</translation>
        </message>
        <message>
            <source>A person approves, edits or refuses each call before it runs.</source>
            <translation>每次调用前由人工批准、修改或拒绝。</translation>
        </message>
        <message>
            <source>A person approves, edits or sends back a draft before it is published.</source>
            <translation>草稿发布前由人工批准、修改或退回。</translation>
        </message>
        <message>
            <source>A pin holds for your runs and cases here, and is never exported.</source>
            <translation>固定只对此处的运行和用例生效，绝不会被导出。</translation>
        </message>
        <message>
            <source>A pin that the run did not have may decide the reruns, so nothing is blamed. Expect what the pin does not change, such as a tool’s arguments.</source>
            <translation>原运行没有的固定项可能左右了重跑结果，因此不做归因。请改用不受该固定项影响的预期，例如工具的参数。</translation>
        </message>
        <message>
            <source>A project cannot be made in {folder}: {cause}.</source>
            <translation>无法在 {folder} 中创建项目：{cause}。</translation>
        </message>
        <message>
            <source>A project holds at most {limit} nodes. Split it into several.</source>
            <translation>一个项目最多容纳 {limit} 个节点。请拆分为多个。</translation>
        </message>
        <message>
            <source>A prompt, a model and a parser in a row, or a Runnable of your own.</source>
            <translation>依次执行提示词、模型和解析器，或使用你自己的 Runnable。</translation>
        </message>
        <message>
            <source>A push makes a new commit. Leave out the colon.</source>
            <translation>推送会创建新的提交。请去掉冒号。</translation>
        </message>
        <message>
            <source>A quote in a value would break the JSON that “{name}” sends as raw text. Send it as JSON.</source>
            <translation>值中的引号会破坏“{name}”以原始文本发送的 JSON。请改为以 JSON 发送。</translation>
        </message>
        <message>
            <source>A quote in the command is not closed.</source>
            <translation>命令中有引号未闭合。</translation>
        </message>
        <message>
            <source>A regular expression</source>
            <translation>正则表达式</translation>
        </message>
        <message>
            <source>A reply is cut there. With 0, one that the server cuts is an error.</source>
            <translation>回复到此长度即截断。为 0 时，被服务器截断的回复算作错误。</translation>
        </message>
        <message>
            <source>A reply of the model “{model}” calls “{tool}”, which is not a tool, so it is skipped. Add the tool, or correct it.</source>
            <translation>模型“{model}”的一条回复调用了“{tool}”，但它不是工具，因此会被跳过。请添加该工具，或更正它。</translation>
        </message>
        <message>
            <source>A rerun came to something that you have not allowed, and stopped before it. If you allow it, the experiment begins anew.</source>
            <translation>有一次重跑遇到了你未允许的内容，已在其之前停止。允许后，实验将重新开始。</translation>
        </message>
        <message>
            <source>A rerun could also come to {names}, with an effect.</source>
            <translation>重跑还可能遇到有外部影响的 {names}。</translation>
        </message>
        <message>
            <source>A reviewer sends the draft back until it is good, for at most three rounds.</source>
            <translation>审稿人不断退回草稿直到合格，最多三轮。</translation>
        </message>
        <message>
            <source>A route needs a router.</source>
            <translation>路由需要一个路由器。</translation>
        </message>
        <message>
            <source>A route starts at its router's node.</source>
            <translation>路由必须从其路由器所在的节点出发。</translation>
        </message>
        <message>
            <source>A router makes that Send again from the edited state. Edit either the state or the Send, or keep the routes (--keep-routes).</source>
            <translation>路由器会根据编辑后的状态重新生成该 Send。请只编辑状态或只编辑 Send，或者保留路由（--keep-routes）。</translation>
        </message>
        <message>
            <source>A rule of “{name}” compares “{key}” with “{value}”. Give {wanted}.</source>
            <translation>“{name}”的一条规则将“{key}”与“{value}”比较。请给出{wanted}。</translation>
        </message>
        <message>
            <source>A rule of “{name}” has no value for “{key}”. Choose one.</source>
            <translation>“{name}”的一条规则缺少“{key}”的值。请选择一个。</translation>
        </message>
        <message>
            <source>A rule of “{name}” looks for “{value}” in “{key}”, which can only be {choices}.</source>
            <translation>“{name}”的一条规则在“{key}”中查找“{value}”，但该键只能是 {choices}。</translation>
        </message>
        <message>
            <source>A run can leave the rounds of “{name}” and come back through “{source}”, which starts their count again, so that cycle has no limit. Put a second Loop on the way back, with a key of its own.</source>
            <translation>运行可能离开“{name}”的各轮，再经“{source}”返回并重新计数，因此该环路没有上限。请在返回路径上再放一个循环，并给它单独的键。</translation>
        </message>
        <message>
            <source>A run is in progress. Pause or stop it first.</source>
            <translation>有运行正在进行。请先暂停或停止。</translation>
        </message>
        <message>
            <source>A run may make the agent with another:</source>
            <translation>运行时可能用另一个来创建该智能体：</translation>
        </message>
        <message>
            <source>A run never comes to line {line} of {file}. Choose a line of code inside a function.</source>
            <translation>运行不会到达 {file} 第 {line} 行。请选择函数内的代码行。</translation>
        </message>
        <message>
            <source>A run never comes to this line. Choose a line of code inside a function.</source>
            <translation>运行不会到达此行。请选择函数内的代码行。</translation>
        </message>
        <message>
            <source>A run never comes to {where}. Choose a line of code inside a function.</source>
            <translation>运行不会到达 {where}。请选择函数内的代码行。</translation>
        </message>
        <message>
            <source>A run that has spent this much pauses before its next node. Cases share one budget.</source>
            <translation>运行的用量达到此值后，会在下一个节点前暂停。各用例共用一份预算。</translation>
        </message>
        <message>
            <source>A run will tell the rest</source>
            <translation>其余内容运行后可知</translation>
        </message>
        <message>
            <source>A run will tell: {code}</source>
            <translation>运行后可知：{code}</translation>
        </message>
        <message>
            <source>A saved run holds no code, so it can only be looked at. Open its project to run it.</source>
            <translation>保存的运行不含代码，因此只能查看。请打开它的项目再运行。</translation>
        </message>
        <message>
            <source>A saved run, without its code</source>
            <translation>已保存的运行，不含代码</translation>
        </message>
        <message>
            <source>A server applies an exact edit only as it runs on.</source>
            <translation>服务器只有在继续运行时才会应用精确编辑。</translation>
        </message>
        <message>
            <source>A server breaks only before or after a node of the top graph, with no condition. Turn off the other breakpoints.</source>
            <translation>服务器只能在顶层图的节点之前或之后中断，且不能带条件。请关闭其他断点。</translation>
        </message>
        <message>
            <source>A server cannot change the payload of a Send.</source>
            <translation>服务器无法修改 Send 的载荷。</translation>
        </message>
        <message>
            <source>A server cannot choose the route after “{node}” again for the edited state. Keep the routes (--keep-routes), or edit the step before that node.</source>
            <translation>服务器无法根据编辑后的状态重新选择“{node}”之后的路由。请保留路由（--keep-routes），或编辑该节点之前的那一步。</translation>
        </message>
        <message>
            <source>A server cannot hold a run in progress. Stop it, or set a breakpoint.</source>
            <translation>服务器无法暂停进行中的运行。请停止它，或设置断点。</translation>
        </message>
        <message>
            <source>A server cannot run one node alone without saving it.</source>
            <translation>服务器无法在不保存的情况下单独运行节点。</translation>
        </message>
        <message>
            <source>A server cannot unset “{key}”. Give it a value.</source>
            <translation>服务器无法清除“{key}”。请给它一个值。</translation>
        </message>
        <message>
            <source>A server does not pause or fork inside a subgraph. Step over it.</source>
            <translation>服务器不支持在子图内暂停或分叉。请跳过它。</translation>
        </message>
        <message>
            <source>A server does not show its model calls, so they cannot be recorded or held to a budget.</source>
            <translation>服务器不公开其模型调用，因此无法录制，也无法受预算限制。</translation>
        </message>
        <message>
            <source>A server does not step through the lines of a node.</source>
            <translation>服务器不支持逐行执行节点。</translation>
        </message>
        <message>
            <source>A server gives values as JSON, from which a run cannot go on exactly. Copy the thread from a database, or fork it on the server.</source>
            <translation>服务器以 JSON 提供值，无法据此精确地继续运行。请从数据库复制该会话，或在服务器上分叉。</translation>
        </message>
        <message>
            <source>A server steps parallel tasks together.</source>
            <translation>服务器会将并行任务一起单步执行。</translation>
        </message>
        <message>
            <source>A server takes answers on its newest branch only. Fork here first.</source>
            <translation>服务器只在最新的分支上接受回答。请先在此处分叉。</translation>
        </message>
        <message>
            <source>A server's URL looks like http://127.0.0.1:2024.</source>
            <translation>服务器的 URL 形如 http://127.0.0.1:2024。</translation>
        </message>
        <message>
            <source>A server's thread ids are UUIDs, and “{thread}” is not one.</source>
            <translation>服务器的会话 ID 是 UUID，而“{thread}”不是。</translation>
        </message>
        <message>
            <source>A server’s threads are not managed from here.</source>
            <translation>服务器上的会话不能在这里管理。</translation>
        </message>
        <message>
            <source>A shell runs it, with the editor’s environment.</source>
            <translation>由 shell 运行，使用编辑器的环境。</translation>
        </message>
        <message>
            <source>A shorter conversation is left as it is.</source>
            <translation>较短的对话保持不变。</translation>
        </message>
        <message>
            <source>A status, timeout or a class. Leave it empty for a plain error.</source>
            <translation>状态码、timeout 或异常类。留空表示普通错误。</translation>
        </message>
        <message>
            <source>A sub-agent</source>
            <translation>一个子智能体</translation>
        </message>
        <message>
            <source>A sub-agent with tools of its own. It sees only its task, and gives its answer.</source>
            <translation>拥有自己工具的子智能体。它只看到自己的任务，并给出回答。</translation>
        </message>
        <message>
            <source>A test of the debugger expected “{expected}”, and saw “{found}”.</source>
            <translation>调试器的自检预期“{expected}”，实际得到“{found}”。</translation>
        </message>
        <message>
            <source>A text key gets the body as it came, and any other gets it read as JSON.</source>
            <translation>文本键得到原始正文，其他键得到按 JSON 解析的结果。</translation>
        </message>
        <message>
            <source>A text, in any letter case</source>
            <translation>文本，不区分大小写</translation>
        </message>
        <message>
            <source>A text, or JSON</source>
            <translation>文本或 JSON</translation>
        </message>
        <message>
            <source>A text, or JSON such as true</source>
            <translation>文本，或 true 之类的 JSON</translation>
        </message>
        <message>
            <source>A thread that a node started</source>
            <translation>节点启动的一个会话</translation>
        </message>
        <message>
            <source>A thread’s id</source>
            <translation>会话 ID</translation>
        </message>
        <message>
            <source>A tool call</source>
            <translation>工具调用</translation>
        </message>
        <message>
            <source>A tool's name has English letters, digits and _, and no digit first.</source>
            <translation>工具名称只能包含英文字母、数字和 _，且不能以数字开头。</translation>
        </message>
        <message>
            <source>A value</source>
            <translation>某个值</translation>
        </message>
        <message>
            <source>A value cannot come back</source>
            <translation>有一个值无法恢复</translation>
        </message>
        <message>
            <source>A value goes through its key's reducer. Text for a conversation is the AI's message.</source>
            <translation>值会经过该键的归并函数。写入对话的文本成为 AI 的消息。</translation>
        </message>
        <message>
            <source>A value is nested too deeply, or holds a whole number past 64 bits.</source>
            <translation>某个值嵌套太深，或含有超过 64 位的整数。</translation>
        </message>
        <message>
            <source>A value of {args} MB cannot be saved: the limit is {max_value} MB. Keep it in a file, and its path in the state.</source>
            <translation>无法保存 {args} MB 的值：上限为 {max_value} MB。请将它存入文件，状态中只保存路径。</translation>
        </message>
        <message>
            <source>A value that is only {key} keeps its type.</source>
            <translation>仅为 {key} 的值会保留其类型。</translation>
        </message>
        <message>
            <source>AI</source>
            <translation>AI</translation>
        </message>
        <message>
            <source>AI, tool call</source>
            <translation>AI，工具调用</translation>
        </message>
        <message>
            <source>API</source>
            <translation>API</translation>
        </message>
        <message>
            <source>API key</source>
            <translation>API 密钥</translation>
        </message>
        <message>
            <source>API keys</source>
            <translation>API 密钥</translation>
        </message>
        <message>
            <source>Action</source>
            <translation>操作</translation>
        </message>
        <message>
            <source>Actual size</source>
            <translation>实际大小</translation>
        </message>
        <message>
            <source>Add</source>
            <translation>添加</translation>
        </message>
        <message>
            <source>Add MCP servers</source>
            <translation>添加 MCP 服务器</translation>
        </message>
        <message>
            <source>Add a Tools node</source>
            <translation>添加工具节点</translation>
        </message>
        <message>
            <source>Add a conditional route to…</source>
            <translation>添加条件路由到…</translation>
        </message>
        <message>
            <source>Add a field</source>
            <translation>添加字段</translation>
        </message>
        <message>
            <source>Add a key</source>
            <translation>添加键</translation>
        </message>
        <message>
            <source>Add a memory</source>
            <translation>添加记忆</translation>
        </message>
        <message>
            <source>Add a model</source>
            <translation>添加模型</translation>
        </message>
        <message>
            <source>Add a node</source>
            <translation>添加节点</translation>
        </message>
        <message>
            <source>Add a node to the selection…</source>
            <translation>将节点加入选择…</translation>
        </message>
        <message>
            <source>Add a node…</source>
            <translation>添加节点…</translation>
        </message>
        <message>
            <source>Add a note</source>
            <translation>添加便签</translation>
        </message>
        <message>
            <source>Add a small HTTP server</source>
            <translation>附带一个小型 HTTP 服务器</translation>
        </message>
        <message>
            <source>Add a state key</source>
            <translation>添加状态键</translation>
        </message>
        <message>
            <source>Add a tool</source>
            <translation>添加工具</translation>
        </message>
        <message>
            <source>Add an answer</source>
            <translation>添加回答</translation>
        </message>
        <message>
            <source>Add an expectation</source>
            <translation>添加预期</translation>
        </message>
        <message>
            <source>Add it, or choose another.</source>
            <translation>请添加它，或另选一个。</translation>
        </message>
        <message>
            <source>Add it.</source>
            <translation>请添加。</translation>
        </message>
        <message>
            <source>Add middleware</source>
            <translation>添加中间件</translation>
        </message>
        <message>
            <source>Add the key {name}</source>
            <translation>添加密钥 {name}</translation>
        </message>
        <message>
            <source>Add the key “{name}”</source>
            <translation>添加键“{name}”</translation>
        </message>
        <message>
            <source>Add the key, or choose another.</source>
            <translation>请添加该键，或另选一个。</translation>
        </message>
        <message>
            <source>Add the key, or write {escaped} for the braces themselves.</source>
            <translation>请添加这个键，或写 {escaped} 来表示花括号本身。</translation>
        </message>
        <message>
            <source>Add the key…</source>
            <translation>添加密钥…</translation>
        </message>
        <message>
            <source>Add the package that provides “{name}” to pyproject.toml.</source>
            <translation>请将提供“{name}”的包添加到 pyproject.toml。</translation>
        </message>
        <message>
            <source>Add the route “{label}” to {target}</source>
            <translation>添加通往 {target} 的路由“{label}”</translation>
        </message>
        <message>
            <source>Add the tools</source>
            <translation>添加这些工具</translation>
        </message>
        <message>
            <source>Add this jump in the code.</source>
            <translation>请在代码中添加此跳转。</translation>
        </message>
        <message>
            <source>Add to {name}</source>
            <translation>添加到{name}</translation>
        </message>
        <message>
            <source>Added to every request, in the server's own words.</source>
            <translation>按服务器自己的写法，添加到每个请求中。</translation>
        </message>
        <message>
            <source>Address</source>
            <translation>地址</translation>
        </message>
        <message>
            <source>Add…</source>
            <translation>添加…</translation>
        </message>
        <message>
            <source>After a node</source>
            <translation>节点之后</translation>
        </message>
        <message>
            <source>After a timeout, a rate limit or a server's error.</source>
            <translation>在超时、限流或服务器出错之后。</translation>
        </message>
        <message>
            <source>After which node?</source>
            <translation>在哪个节点之后？</translation>
        </message>
        <message>
            <source>After {nodes}</source>
            <translation>{nodes} 之后</translation>
        </message>
        <message>
            <source>After {node}</source>
            <translation>{node} 之后</translation>
        </message>
        <message>
            <source>Agent</source>
            <translation>智能体</translation>
        </message>
        <message>
            <source>Agents that hand off</source>
            <translation>相互交接的智能体</translation>
        </message>
        <message>
            <source>Align in a column</source>
            <translation>对齐成一列</translation>
        </message>
        <message>
            <source>Align in a row</source>
            <translation>对齐成一行</translation>
        </message>
        <message>
            <source>All commands</source>
            <translation>所有命令</translation>
        </message>
        <message>
            <source>All commands…</source>
            <translation>所有命令…</translation>
        </message>
        <message>
            <source>All files</source>
            <translation>所有文件</translation>
        </message>
        <message>
            <source>All its branches and steps are deleted for good.</source>
            <translation>它的所有分支和步骤都将永久删除。</translation>
        </message>
        <message>
            <source>All nodes</source>
            <translation>所有节点</translation>
        </message>
        <message>
            <source>All routes</source>
            <translation>所有路由</translation>
        </message>
        <message>
            <source>All the tools of an MCP server, started as a command or reached over HTTP.</source>
            <translation>MCP 服务器的全部工具，可通过命令启动或经 HTTP 连接。</translation>
        </message>
        <message>
            <source>Allow and run</source>
            <translation>允许并运行</translation>
        </message>
        <message>
            <source>Allow every other node and tool too</source>
            <translation>同时允许其他所有节点和工具</translation>
        </message>
        <message>
            <source>Allow what is listed, or pin it so that it does not run.</source>
            <translation>请允许所列内容，或将其固定使其不运行。</translation>
        </message>
        <message>
            <source>Also edit</source>
            <translation>还可编辑</translation>
        </message>
        <message>
            <source>Also edit, or answer for the tool</source>
            <translation>还可编辑，或代替工具作答</translation>
        </message>
        <message>
            <source>Also in replies</source>
            <translation>也用于回复</translation>
        </message>
        <message>
            <source>Also in tool results</source>
            <translation>也用于工具结果</translation>
        </message>
        <message>
            <source>Always offer</source>
            <translation>始终提供</translation>
        </message>
        <message>
            <source>Always taken</source>
            <translation>总是经过</translation>
        </message>
        <message>
            <source>An agent that searches the shop's policies, remembers, and asks before it refunds.</source>
            <translation>一个会检索店铺政策、有记忆、退款前先询问的智能体。</translation>
        </message>
        <message>
            <source>An agent uses the tools of an MCP server, and a person approves the one that changes things.</source>
            <translation>智能体使用 MCP 服务器的工具，会修改数据的工具需人工批准。</translation>
        </message>
        <message>
            <source>An answer is empty. Fill it in, or remove it.</source>
            <translation>有一个回答为空。请填写或移除。</translation>
        </message>
        <message>
            <source>An approval is answered with "approve", "reject" or JSON such as {example}.</source>
            <translation>审批的回答应为 "approve"、"reject"，或 {example} 这样的 JSON。</translation>
        </message>
        <message>
            <source>An assertion failed.</source>
            <translation>断言失败。</translation>
        </message>
        <message>
            <source>An edge of this kind cannot go from “{source}” to “{target}”. Remove it.</source>
            <translation>这种边不能从“{source}”连到“{target}”。请将其删除。</translation>
        </message>
        <message>
            <source>An edit in “{name}” would be added to “{key}” instead of replacing it. Choose a key with no reducer.</source>
            <translation>在“{name}”中所做的编辑会追加到“{key}”，而不是替换它。请选择没有归并函数的键。</translation>
        </message>
        <message>
            <source>An edit looks like {example}.</source>
            <translation>编辑的写法形如 {example}。</translation>
        </message>
        <message>
            <source>An expectation</source>
            <translation>某个预期</translation>
        </message>
        <message>
            <source>An experiment has from 1 to {most} reruns.</source>
            <translation>一次实验可重跑 1 到 {most} 次。</translation>
        </message>
        <message>
            <source>An expression is no part of the run, so it cannot ask or start a task.</source>
            <translation>表达式不属于运行，因此不能提问或启动任务。</translation>
        </message>
        <message>
            <source>An expression over state. It must hold as well as the conditions above.</source>
            <translation>关于 state 的表达式。它须与上面的条件同时成立。</translation>
        </message>
        <message>
            <source>An expression, usually a name from the shared code.</source>
            <translation>表达式，通常是共享代码中的名称。</translation>
        </message>
        <message>
            <source>Another program has changed {file} since you began. Copy your text, and open the file again.</source>
            <translation>你开始编辑后，另一个程序更改了 {file}。请复制你的文本，然后重新打开文件。</translation>
        </message>
        <message>
            <source>Another program is holding it. Close that program and try again.</source>
            <translation>另一个程序正在占用它。请关闭该程序后重试。</translation>
        </message>
        <message>
            <source>Another program’s changes were merged with your unsaved edits.</source>
            <translation>其他程序的修改已与你未保存的编辑合并。</translation>
        </message>
        <message>
            <source>Another provider</source>
            <translation>其他提供商</translation>
        </message>
        <message>
            <source>Another server</source>
            <translation>其他服务器</translation>
        </message>
        <message>
            <source>Answer</source>
            <translation>回答</translation>
        </message>
        <message>
            <source>Answer goes to</source>
            <translation>回答写入</translation>
        </message>
        <message>
            <source>Answers</source>
            <translation>回答</translation>
        </message>
        <message>
            <source>Answers from repair manuals, and hands what they do not cover to a technician.</source>
            <translation>依据维修手册作答，手册未涵盖的问题转交技术员。</translation>
        </message>
        <message>
            <source>Answer…</source>
            <translation>回答…</translation>
        </message>
        <message>
            <source>Anthropic, Google, DeepSeek, Ollama and others, each through its own package.</source>
            <translation>Anthropic、Google、DeepSeek、Ollama 等，各自通过专用的包接入。</translation>
        </message>
        <message>
            <source>Any, or some of them as JSON</source>
            <translation>任意，或以 JSON 给出其中一部分</translation>
        </message>
        <message>
            <source>Anything</source>
            <translation>任意类型</translation>
        </message>
        <message>
            <source>Applied. Undo takes it back.</source>
            <translation>已应用。可以撤销。</translation>
        </message>
        <message>
            <source>Apply</source>
            <translation>应用</translation>
        </message>
        <message>
            <source>Apply prompt</source>
            <translation>应用提示词</translation>
        </message>
        <message>
            <source>Apply to the node</source>
            <translation>应用到节点</translation>
        </message>
        <message>
            <source>Approval</source>
            <translation>审批</translation>
        </message>
        <message>
            <source>Approval needs an agent that takes middleware.</source>
            <translation>审批需要支持中间件的智能体。</translation>
        </message>
        <message>
            <source>Approve</source>
            <translation>批准</translation>
        </message>
        <message>
            <source>Approve or reject</source>
            <translation>批准或拒绝</translation>
        </message>
        <message>
            <source>Approve the rest</source>
            <translation>批准其余的</translation>
        </message>
        <message>
            <source>Approve with changes</source>
            <translation>修改后批准</translation>
        </message>
        <message>
            <source>Approved</source>
            <translation>已批准</translation>
        </message>
        <message>
            <source>Approved or refused</source>
            <translation>批准或拒绝</translation>
        </message>
        <message>
            <source>Approved with changes</source>
            <translation>已修改并批准</translation>
        </message>
        <message>
            <source>Arguments</source>
            <translation>参数</translation>
        </message>
        <message>
            <source>Arguments of {tool}</source>
            <translation>{tool} 的参数</translation>
        </message>
        <message>
            <source>Article approval</source>
            <translation>文章审批</translation>
        </message>
        <message>
            <source>As JSON</source>
            <translation>以 JSON 编辑</translation>
        </message>
        <message>
            <source>As a form</source>
            <translation>以表单编辑</translation>
        </message>
        <message>
            <source>As in Python, “and” joins more tightly than “or”.</source>
            <translation>与 Python 一样，“且”的优先级高于“或”。</translation>
        </message>
        <message>
            <source>As it is now</source>
            <translation>当前版本</translation>
        </message>
        <message>
            <source>As its label says</source>
            <translation>依照其标签</translation>
        </message>
        <message>
            <source>As on a LangGraph server, the store that the factory chose is not used.</source>
            <translation>与 LangGraph 服务器一样，不会使用工厂函数选择的存储。</translation>
        </message>
        <message>
            <source>As the model does by default</source>
            <translation>按模型的默认方式</translation>
        </message>
        <message>
            <source>Ask a person</source>
            <translation>询问用户</translation>
        </message>
        <message>
            <source>Ask a person first</source>
            <translation>先询问人工</translation>
        </message>
        <message>
            <source>Ask live models in replays</source>
            <translation>重放时真实调用模型</translation>
        </message>
        <message>
            <source>Asked by</source>
            <translation>提问者</translation>
        </message>
        <message>
            <source>Asked when the first fails.</source>
            <translation>第一个模型失败时使用。</translation>
        </message>
        <message>
            <source>Asking the model…</source>
            <translation>正在询问模型…</translation>
        </message>
        <message>
            <source>Asking the server…</source>
            <translation>正在询问服务器…</translation>
        </message>
        <message>
            <source>Asks a model once. It answers, or calls tools for a Tools node to run.</source>
            <translation>调用一次模型。模型作答，或发起工具调用交给“工具”节点执行。</translation>
        </message>
        <message>
            <source>Assistant with long-term memory</source>
            <translation>有长期记忆的助手</translation>
        </message>
        <message>
            <source>At a failed pytest test</source>
            <translation>pytest 测试失败时</translation>
        </message>
        <message>
            <source>At its exit</source>
            <translation>程序退出时</translation>
        </message>
        <message>
            <source>At least</source>
            <translation>至少</translation>
        </message>
        <message>
            <source>At once</source>
            <translation>并发数</translation>
        </message>
        <message>
            <source>At once with the call above</source>
            <translation>与上一个调用同时进行</translation>
        </message>
        <message>
            <source>At the limit</source>
            <translation>达到上限时</translation>
        </message>
        <message>
            <source>At {line}</source>
            <translation>在 {line}</translation>
        </message>
        <message>
            <source>Attach</source>
            <translation>连接</translation>
        </message>
        <message>
            <source>Attach an image, a PDF or a text file</source>
            <translation>附加图片、PDF 或文本文件</translation>
        </message>
        <message>
            <source>Attach files</source>
            <translation>附加文件</translation>
        </message>
        <message>
            <source>Attach to a server</source>
            <translation>连接到服务器</translation>
        </message>
        <message>
            <source>Attach to a server…</source>
            <translation>连接到服务器…</translation>
        </message>
        <message>
            <source>Back</source>
            <translation>后退</translation>
        </message>
        <message>
            <source>Back to the latest step</source>
            <translation>回到最新一步</translation>
        </message>
        <message>
            <source>Before a call of a tool</source>
            <translation>调用工具之前</translation>
        </message>
        <message>
            <source>Before a node</source>
            <translation>节点之前</translation>
        </message>
        <message>
            <source>Before each call of {tool}</source>
            <translation>每次调用 {tool} 之前</translation>
        </message>
        <message>
            <source>Before the run goes on</source>
            <translation>继续运行之前</translation>
        </message>
        <message>
            <source>Before {nodes}</source>
            <translation>{nodes} 之前</translation>
        </message>
        <message>
            <source>Before {node}</source>
            <translation>{node} 之前</translation>
        </message>
        <message>
            <source>Before {tool}, from call {n} on</source>
            <translation>调用 {tool} 之前，从第 {n} 次起</translation>
        </message>
        <message>
            <source>Better: {change}. Cases: {n}.</source>
            <translation>更好：{change}。用例：{n}。</translation>
        </message>
        <message>
            <source>Body</source>
            <translation>请求体</translation>
        </message>
        <message>
            <source>Both edges from “{node}” are taken, side by side.</source>
            <translation>从“{node}”出发的两条边会同时执行。</translation>
        </message>
        <message>
            <source>Both sides run every case with real calls. Open a result to see its thread.</source>
            <translation>两边都会用真实调用运行每个用例。打开结果即可查看其会话。</translation>
        </message>
        <message>
            <source>Bottom panels</source>
            <translation>底部面板</translation>
        </message>
        <message>
            <source>Brave</source>
            <translation>Brave</translation>
        </message>
        <message>
            <source>Breakpoint</source>
            <translation>断点</translation>
        </message>
        <message>
            <source>Breakpoint after {node}</source>
            <translation>断点：{node} 之后</translation>
        </message>
        <message>
            <source>Breakpoint at {line}</source>
            <translation>{line} 处的断点</translation>
        </message>
        <message>
            <source>Breakpoint before call {n} of {tool}</source>
            <translation>第 {n} 次调用 {tool} 之前的断点</translation>
        </message>
        <message>
            <source>Breakpoint before {node}</source>
            <translation>断点：{node} 之前</translation>
        </message>
        <message>
            <source>Breakpoint before {tool}: {why}</source>
            <translation>{tool} 之前的断点：{why}</translation>
        </message>
        <message>
            <source>Breakpoint in {function}</source>
            <translation>{function} 中的断点</translation>
        </message>
        <message>
            <source>Breakpoints</source>
            <translation>断点</translation>
        </message>
        <message>
            <source>Breakpoint…</source>
            <translation>断点…</translation>
        </message>
        <message>
            <source>Browse the threads in a LangGraph SQLite file or PostgreSQL database. It is only read, and nothing in it is run.</source>
            <translation>浏览 LangGraph 的 SQLite 文件或 PostgreSQL 数据库中的会话。只读取，不运行其中任何内容。</translation>
        </message>
        <message>
            <source>Browse…</source>
            <translation>浏览…</translation>
        </message>
        <message>
            <source>Budget</source>
            <translation>预算</translation>
        </message>
        <message>
            <source>Budget…</source>
            <translation>预算…</translation>
        </message>
        <message>
            <source>By the provider’s list price. A replay costs nothing.</source>
            <translation>按提供商的标价计算。重放不产生费用。</translation>
        </message>
        <message>
            <source>Cache (s)</source>
            <translation>缓存（秒）</translation>
        </message>
        <message>
            <source>Cache read price</source>
            <translation>缓存读取价格</translation>
        </message>
        <message>
            <source>Cache write price</source>
            <translation>缓存写入价格</translation>
        </message>
        <message>
            <source>Calculator</source>
            <translation>计算器</translation>
        </message>
        <message>
            <source>Call limit</source>
            <translation>调用上限</translation>
        </message>
        <message>
            <source>Calls a web API with values that the model gives.</source>
            <translation>用模型给出的值调用 Web API。</translation>
        </message>
        <message>
            <source>Calls a web API. Any status but 2xx fails the node.</source>
            <translation>调用 Web API。状态码不是 2xx 时节点失败。</translation>
        </message>
        <message>
            <source>Calls its tools until it has an answer. A goto edge lets it hand over.</source>
            <translation>反复调用工具直到得出答案。可通过跳转边交接给其他节点。</translation>
        </message>
        <message>
            <source>Calls the tool</source>
            <translation>调用工具</translation>
        </message>
        <message>
            <source>Cancel</source>
            <translation>取消</translation>
        </message>
        <message>
            <source>Cancelled</source>
            <translation>已取消</translation>
        </message>
        <message>
            <source>Cancelled after {n} seconds.</source>
            <translation>已在 {n} 秒后取消。</translation>
        </message>
        <message>
            <source>Cancelled.</source>
            <translation>已取消。</translation>
        </message>
        <message>
            <source>Card numbers</source>
            <translation>银行卡号</translation>
        </message>
        <message>
            <source>Carries the nodes on it</source>
            <translation>带着其上的节点一起移动</translation>
        </message>
        <message>
            <source>Case</source>
            <translation>用例</translation>
        </message>
        <message>
            <source>Cases</source>
            <translation>用例</translation>
        </message>
        <message>
            <source>Cases imported: {n}.</source>
            <translation>已导入 {n} 个用例。</translation>
        </message>
        <message>
            <source>Cases stopped before these tools: {names}. Run them again to allow that.</source>
            <translation>用例在这些工具之前停下了：{names}。再次运行即可允许。</translation>
        </message>
        <message>
            <source>Chain</source>
            <translation>链</translation>
        </message>
        <message>
            <source>Change</source>
            <translation>变更</translation>
        </message>
        <message>
            <source>Change it for all</source>
            <translation>全部修改</translation>
        </message>
        <message>
            <source>Change it there first:</source>
            <translation>请先在那里修改：</translation>
        </message>
        <message>
            <source>Change it to “{meant}”</source>
            <translation>改为“{meant}”</translation>
        </message>
        <message>
            <source>Change the prompt, the model or its options, and press Try.</source>
            <translation>修改提示词、模型或其选项，然后点击“试一试”。</translation>
        </message>
        <message>
            <source>Change this jump in the code.</source>
            <translation>请在代码中更改此跳转。</translation>
        </message>
        <message>
            <source>Changed {part}</source>
            <translation>修改了{part}</translation>
        </message>
        <message>
            <source>Changed: {keys}</source>
            <translation>有变化：{keys}</translation>
        </message>
        <message>
            <source>Changes</source>
            <translation>更改</translation>
        </message>
        <message>
            <source>Changes to be saved</source>
            <translation>将要保存的更改</translation>
        </message>
        <message>
            <source>Changes up to</source>
            <translation>更改截至</translation>
        </message>
        <message>
            <source>Chart</source>
            <translation>图表</translation>
        </message>
        <message>
            <source>Chat</source>
            <translation>对话</translation>
        </message>
        <message>
            <source>Chat completions</source>
            <translation>Chat Completions</translation>
        </message>
        <message>
            <source>Chat model</source>
            <translation>对话模型</translation>
        </message>
        <message>
            <source>Chatbot with memory</source>
            <translation>有记忆的聊天机器人</translation>
        </message>
        <message>
            <source>Check the API key.</source>
            <translation>请检查 API 密钥。</translation>
        </message>
        <message>
            <source>Check the model's name and the base URL.</source>
            <translation>请检查模型名称和基础 URL。</translation>
        </message>
        <message>
            <source>Checkpoints</source>
            <translation>检查点</translation>
        </message>
        <message>
            <source>Checks its answer against the sources, and searches again in other words if it falls short.</source>
            <translation>对照来源检查自己的回答，不合格就换个说法重新检索。</translation>
        </message>
        <message>
            <source>Choice</source>
            <translation>选项</translation>
        </message>
        <message>
            <source>Choices</source>
            <translation>可选值</translation>
        </message>
        <message>
            <source>Choose a folder.</source>
            <translation>请选择文件夹。</translation>
        </message>
        <message>
            <source>Choose a model</source>
            <translation>选择模型</translation>
        </message>
        <message>
            <source>Choose a model…</source>
            <translation>选择模型…</translation>
        </message>
        <message>
            <source>Choose a node or a tool.</source>
            <translation>请选择节点或工具。</translation>
        </message>
        <message>
            <source>Choose a provider…</source>
            <translation>选择提供商…</translation>
        </message>
        <message>
            <source>Choose a rerun…</source>
            <translation>选择一次重跑…</translation>
        </message>
        <message>
            <source>Choose one instead</source>
            <translation>改为只走一条</translation>
        </message>
        <message>
            <source>Choose one of the prompt’s messages: {messages}.</source>
            <translation>请选择该提示词中的一条消息：{messages}。</translation>
        </message>
        <message>
            <source>Choose one with --graph: {graphs}.</source>
            <translation>请用 --graph 选择一个：{graphs}。</translation>
        </message>
        <message>
            <source>Choose one.</source>
            <translation>请选择一项。</translation>
        </message>
        <message>
            <source>Choose or type a key</source>
            <translation>选择或输入键名</translation>
        </message>
        <message>
            <source>Choose the editor…</source>
            <translation>选择编辑器…</translation>
        </message>
        <message>
            <source>Clear</source>
            <translation>清空</translation>
        </message>
        <message>
            <source>Clear at (tokens)</source>
            <translation>清理阈值（token）</translation>
        </message>
        <message>
            <source>Clear old tool results</source>
            <translation>清理旧的工具结果</translation>
        </message>
        <message>
            <source>Clear “{field}”</source>
            <translation>清空“{field}”</translation>
        </message>
        <message>
            <source>Click the + on START to add the first node, or drag one in from the left.</source>
            <translation>点击 START 上的 + 添加第一个节点，或从左侧拖入。</translation>
        </message>
        <message>
            <source>Click to pause a run before each call of {tool}.</source>
            <translation>点击后，运行会在每次调用 {tool} 之前暂停。</translation>
        </message>
        <message>
            <source>Click to pause a run before this node.</source>
            <translation>点击后，运行将在此节点之前暂停。</translation>
        </message>
        <message>
            <source>Click to pause at a line (F9). Right-click for a condition (Shift+F9).</source>
            <translation>单击可在某行暂停 (F9)。右键单击可设置条件 (Shift+F9)。</translation>
        </message>
        <message>
            <source>Click to see the results.</source>
            <translation>点击查看结果。</translation>
        </message>
        <message>
            <source>Close</source>
            <translation>关闭</translation>
        </message>
        <message>
            <source>Close project</source>
            <translation>关闭项目</translation>
        </message>
        <message>
            <source>Close the data folder</source>
            <translation>关闭数据文件夹</translation>
        </message>
        <message>
            <source>Close the database</source>
            <translation>关闭数据库</translation>
        </message>
        <message>
            <source>Close the tab</source>
            <translation>关闭标签页</translation>
        </message>
        <message>
            <source>Close without the text that was refused?</source>
            <translation>放弃被拒绝的文本并关闭？</translation>
        </message>
        <message>
            <source>Code</source>
            <translation>代码</translation>
        </message>
        <message>
            <source>Code reads a TypedDict as state["key"] and a pydantic model as state.key.</source>
            <translation>代码中，TypedDict 用 state["key"] 读取，pydantic 模型用 state.key 读取。</translation>
        </message>
        <message>
            <source>Collect “{key}” in a list</source>
            <translation>将“{key}”收集为列表</translation>
        </message>
        <message>
            <source>Command</source>
            <translation>命令</translation>
        </message>
        <message>
            <source>Comment goes to</source>
            <translation>意见写入</translation>
        </message>
        <message>
            <source>Compare</source>
            <translation>比较</translation>
        </message>
        <message>
            <source>Compare this case’s runs</source>
            <translation>比较此用例的运行</translation>
        </message>
        <message>
            <source>Compare with</source>
            <translation>比较对象</translation>
        </message>
        <message>
            <source>Compare…</source>
            <translation>比较…</translation>
        </message>
        <message>
            <source>Comparing…</source>
            <translation>正在比较…</translation>
        </message>
        <message>
            <source>Compiling…</source>
            <translation>正在编译…</translation>
        </message>
        <message>
            <source>Condition</source>
            <translation>条件</translation>
        </message>
        <message>
            <source>Config values</source>
            <translation>配置值</translation>
        </message>
        <message>
            <source>Connect to…</source>
            <translation>连接到…</translation>
        </message>
        <message>
            <source>Connecting…</source>
            <translation>正在连接…</translation>
        </message>
        <message>
            <source>Connection lost</source>
            <translation>连接已断开</translation>
        </message>
        <message>
            <source>Console</source>
            <translation>控制台</translation>
        </message>
        <message>
            <source>Contains</source>
            <translation>包含</translation>
        </message>
        <message>
            <source>Content</source>
            <translation>内容</translation>
        </message>
        <message>
            <source>Content type</source>
            <translation>内容类型</translation>
        </message>
        <message>
            <source>Contents</source>
            <translation>内容</translation>
        </message>
        <message>
            <source>Context</source>
            <translation>上下文</translation>
        </message>
        <message>
            <source>Context editing</source>
            <translation>上下文编辑</translation>
        </message>
        <message>
            <source>Continue</source>
            <translation>继续</translation>
        </message>
        <message>
            <source>Continue all</source>
            <translation>全部继续</translation>
        </message>
        <message>
            <source>Continue all paused runs</source>
            <translation>继续所有已暂停的运行</translation>
        </message>
        <message>
            <source>Conversation</source>
            <translation>对话记录</translation>
        </message>
        <message>
            <source>Copied. Steps and forks now run this project’s code.</source>
            <translation>已复制。单步和分叉现在会运行此项目的代码。</translation>
        </message>
        <message>
            <source>Copies {folders}, from outside the project.</source>
            <translation>将从项目之外复制 {folders}。</translation>
        </message>
        <message>
            <source>Copy</source>
            <translation>复制</translation>
        </message>
        <message>
            <source>Copy all</source>
            <translation>全部复制</translation>
        </message>
        <message>
            <source>Copy as JSON</source>
            <translation>复制为 JSON</translation>
        </message>
        <message>
            <source>Copy into a project…</source>
            <translation>复制到项目…</translation>
        </message>
        <message>
            <source>Copy into the project in</source>
            <translation>复制到此位置的项目</translation>
        </message>
        <message>
            <source>Copy into this project</source>
            <translation>复制到此项目</translation>
        </message>
        <message>
            <source>Copy the link</source>
            <translation>复制链接</translation>
        </message>
        <message>
            <source>Copy the raw text</source>
            <translation>复制原始文本</translation>
        </message>
        <message>
            <source>Copy the selection</source>
            <translation>复制所选内容</translation>
        </message>
        <message>
            <source>Copy the thread’s id</source>
            <translation>复制会话 ID</translation>
        </message>
        <message>
            <source>Copy what is shown</source>
            <translation>复制显示的内容</translation>
        </message>
        <message>
            <source>Correct it in “{node}”.</source>
            <translation>请在“{node}”中更正。</translation>
        </message>
        <message>
            <source>Cost</source>
            <translation>费用</translation>
        </message>
        <message>
            <source>Cost in US dollars</source>
            <translation>费用（美元）</translation>
        </message>
        <message>
            <source>Count rounds in</source>
            <translation>轮数记入</translation>
        </message>
        <message>
            <source>Create</source>
            <translation>创建</translation>
        </message>
        <message>
            <source>Cut</source>
            <translation>剪切</translation>
        </message>
        <message>
            <source>Cut short, or held by another process. Continue once it is free.</source>
            <translation>已中断，或被另一个进程占用。待其空闲后再继续。</translation>
        </message>
        <message>
            <source>DIFFERENT</source>
            <translation>不同之处</translation>
        </message>
        <message>
            <source>Dark theme</source>
            <translation>深色主题</translation>
        </message>
        <message>
            <source>Database</source>
            <translation>数据库</translation>
        </message>
        <message>
            <source>Debug</source>
            <translation>调试</translation>
        </message>
        <message>
            <source>Debug a command</source>
            <translation>调试命令</translation>
        </message>
        <message>
            <source>Debug a command…</source>
            <translation>调试命令…</translation>
        </message>
        <message>
            <source>Deciding step for {expectation}</source>
            <translation>{expectation} 的决定性步骤</translation>
        </message>
        <message>
            <source>Decision goes to</source>
            <translation>决定写入</translation>
        </message>
        <message>
            <source>Default</source>
            <translation>默认值</translation>
        </message>
        <message>
            <source>Delete</source>
            <translation>删除</translation>
        </message>
        <message>
            <source>Delete the key</source>
            <translation>删除此键</translation>
        </message>
        <message>
            <source>Delete thread…</source>
            <translation>删除会话…</translation>
        </message>
        <message>
            <source>Delete {name}?</source>
            <translation>删除 {name}？</translation>
        </message>
        <message>
            <source>Delete “{name}”?</source>
            <translation>删除“{name}”？</translation>
        </message>
        <message>
            <source>Delete “{node}” first, then add the new node.</source>
            <translation>请先删除“{node}”，再添加新节点。</translation>
        </message>
        <message>
            <source>Delete…</source>
            <translation>删除…</translation>
        </message>
        <message>
            <source>Description</source>
            <translation>描述</translation>
        </message>
        <message>
            <source>Detach</source>
            <translation>断开</translation>
        </message>
        <message>
            <source>Details of the case</source>
            <translation>用例详情</translation>
        </message>
        <message>
            <source>Details of the trace</source>
            <translation>追踪详情</translation>
        </message>
        <message>
            <source>Did not pass</source>
            <translation>未通过</translation>
        </message>
        <message>
            <source>Did you mean “{name}”?</source>
            <translation>是不是“{name}”？</translation>
        </message>
        <message>
            <source>Difference</source>
            <translation>差异</translation>
        </message>
        <message>
            <source>Differences</source>
            <translation>差异</translation>
        </message>
        <message>
            <source>Discard</source>
            <translation>放弃</translation>
        </message>
        <message>
            <source>Discard what you typed?</source>
            <translation>要放弃已输入的内容吗？</translation>
        </message>
        <message>
            <source>Dismiss</source>
            <translation>关闭提示</translation>
        </message>
        <message>
            <source>Does</source>
            <translation>作用</translation>
        </message>
        <message>
            <source>Done</source>
            <translation>完成</translation>
        </message>
        <message>
            <source>Don’t save</source>
            <translation>不保存</translation>
        </message>
        <message>
            <source>Double-click a line to edit it</source>
            <translation>双击某一行即可编辑</translation>
        </message>
        <message>
            <source>Double-click a name or a label</source>
            <translation>双击名称或标签</translation>
        </message>
        <message>
            <source>Drag a box, or Shift+click</source>
            <translation>拖出选框，或按住 Shift 点击</translation>
        </message>
        <message>
            <source>Drag either of its ends</source>
            <translation>拖动它的任意一端</translation>
        </message>
        <message>
            <source>Drag from the + on a node</source>
            <translation>从节点上的 + 拖出</translation>
        </message>
        <message>
            <source>Drag from the + on a node to the one that comes next.</source>
            <translation>从节点上的 + 拖到下一个节点。</translation>
        </message>
        <message>
            <source>Drag from the branch sign beside the +</source>
            <translation>从 + 旁边的分支图标拖出</translation>
        </message>
        <message>
            <source>Drag from the palette, or double-click the canvas</source>
            <translation>从节点面板拖入，或双击画布</translation>
        </message>
        <message>
            <source>Drag one to move them all</source>
            <translation>拖动其中一个即可一起移动</translation>
        </message>
        <message>
            <source>Drag to a node that comes next only on a condition.</source>
            <translation>拖到仅在满足条件时才执行的节点。</translation>
        </message>
        <message>
            <source>Drag to the node that comes next, or click to add one.</source>
            <translation>拖到下一个节点，或点击以添加节点。</translation>
        </message>
        <message>
            <source>Drag with the right or middle button, or with Space; or two fingers</source>
            <translation>用右键、中键或按住空格拖动；或双指滑动</translation>
        </message>
        <message>
            <source>Draw a LangGraph agent, watch it run, rewind it, and keep the Python.</source>
            <translation>绘制 LangGraph 智能体，观察运行，回溯调试，并带走 Python 代码。</translation>
        </message>
        <message>
            <source>Draw a conditional route</source>
            <translation>绘制条件路由</translation>
        </message>
        <message>
            <source>Draw an edge</source>
            <translation>绘制边</translation>
        </message>
        <message>
            <source>Draw the edge</source>
            <translation>画出这条边</translation>
        </message>
        <message>
            <source>Drop an edge on another edge</source>
            <translation>把一条边拖到另一条边上</translation>
        </message>
        <message>
            <source>Drop it on an edge</source>
            <translation>把它拖到一条边上</translation>
        </message>
        <message>
            <source>Duplicate</source>
            <translation>创建副本</translation>
        </message>
        <message>
            <source>Each change on the way to this step, newest first. Click one to go there.</source>
            <translation>到这一步为止的每次变化，最新的在前。点击即可跳转。</translation>
        </message>
        <message>
            <source>Each gets its item in</source>
            <translation>每一项写入</translation>
        </message>
        <message>
            <source>Each graph that it runs appears here, and pauses at your breakpoints.</source>
            <translation>它运行的每个图都会显示在这里，并在你的断点处暂停。</translation>
        </message>
        <message>
            <source>Each has its source, text and score, and the page of a PDF.</source>
            <translation>每条结果含来源、文本和得分，PDF 还含页码。</translation>
        </message>
        <message>
            <source>Each is a key of the state.</source>
            <translation>每一项都是状态的一个键。</translation>
        </message>
        <message>
            <source>Each live case that comes to one of these does it again. A pin prevents that.</source>
            <translation>每个真实运行的用例遇到其中之一时都会再执行一次。固定可以避免。</translation>
        </message>
        <message>
            <source>Each name has memories of its own.</source>
            <translation>每个名称有各自的记忆。</translation>
        </message>
        <message>
            <source>Each run keeps the version that made it. Name one to find it again.</source>
            <translation>每次运行都会保留产生它的版本。命名后便于查找。</translation>
        </message>
        <message>
            <source>Each runs with no API key, and opens as a copy of your own.</source>
            <translation>每个示例无需 API 密钥即可运行，打开的是属于你的副本。</translation>
        </message>
        <message>
            <source>Each try runs this on its way to the call.</source>
            <translation>每次尝试在到达该调用之前都会运行它。</translation>
        </message>
        <message>
            <source>Each wraps those below it.</source>
            <translation>每一项都包裹其下各项。</translation>
        </message>
        <message>
            <source>Each {key} is escaped. An address that is only {key} is used as it is.</source>
            <translation>每个 {key} 都会转义。若地址仅为 {key}，则原样使用。</translation>
        </message>
        <message>
            <source>Each {name} is a parameter that the model fills in.</source>
            <translation>每个 {name} 是由模型填写的参数。</translation>
        </message>
        <message>
            <source>Edge</source>
            <translation>边</translation>
        </message>
        <message>
            <source>Edit</source>
            <translation>编辑</translation>
        </message>
        <message>
            <source>Edit a memory</source>
            <translation>编辑记忆</translation>
        </message>
        <message>
            <source>Edit after {node}</source>
            <translation>{node} 之后的编辑</translation>
        </message>
        <message>
            <source>Edit as JSON</source>
            <translation>以 JSON 编辑</translation>
        </message>
        <message>
            <source>Edit from this try</source>
            <translation>基于此次尝试编辑</translation>
        </message>
        <message>
            <source>Edit the case</source>
            <translation>编辑用例</translation>
        </message>
        <message>
            <source>Edit the shared code</source>
            <translation>编辑共享代码</translation>
        </message>
        <message>
            <source>Edit the state</source>
            <translation>编辑状态</translation>
        </message>
        <message>
            <source>Edit the state…</source>
            <translation>编辑状态…</translation>
        </message>
        <message>
            <source>Edit this agent</source>
            <translation>编辑此智能体</translation>
        </message>
        <message>
            <source>Edit this message…</source>
            <translation>编辑此消息…</translation>
        </message>
        <message>
            <source>Edit this value…</source>
            <translation>编辑此值…</translation>
        </message>
        <message>
            <source>Edit {name}</source>
            <translation>编辑 {name}</translation>
        </message>
        <message>
            <source>Edits from {time} were never saved.</source>
            <translation>{time} 的编辑尚未保存。</translation>
        </message>
        <message>
            <source>Edit…</source>
            <translation>编辑…</translation>
        </message>
        <message>
            <source>Email addresses</source>
            <translation>电子邮件地址</translation>
        </message>
        <message>
            <source>Embedding model</source>
            <translation>嵌入模型</translation>
        </message>
        <message>
            <source>End of input</source>
            <translation>结束输入</translation>
        </message>
        <message>
            <source>End of {graph}</source>
            <translation>{graph} 结束</translation>
        </message>
        <message>
            <source>End the run on “{label}”</source>
            <translation>在“{label}”时结束运行</translation>
        </message>
        <message>
            <source>End with an expression. An import lasts only for the lines after it, and so does an assignment, unless it sets a variable of a paused frame.</source>
            <translation>请以表达式结尾。导入只对其后的行有效；赋值也是如此，除非它设置的是已暂停栈帧中的变量。</translation>
        </message>
        <message>
            <source>Ends a round: goes back while its rule holds, up to a limit.</source>
            <translation>结束一轮：规则成立时返回重做，直到达到上限。</translation>
        </message>
        <message>
            <source>Ends as</source>
            <translation>结束状态</translation>
        </message>
        <message>
            <source>Entry</source>
            <translation>入口</translation>
        </message>
        <message>
            <source>Error</source>
            <translation>错误</translation>
        </message>
        <message>
            <source>Evaluate</source>
            <translation>求值</translation>
        </message>
        <message>
            <source>Evaluate it for every step that is shown (Ctrl+Enter)</source>
            <translation>对显示的每一步求值 (Ctrl+Enter)</translation>
        </message>
        <message>
            <source>Evaluate the watches</source>
            <translation>对监视项求值</translation>
        </message>
        <message>
            <source>Every model of the project</source>
            <translation>项目中的所有模型</translation>
        </message>
        <message>
            <source>Every step of a run appears here. Pick one to go back to it.</source>
            <translation>运行的每一步都会显示在这里。选择一步即可回到那时。</translation>
        </message>
        <message>
            <source>Every sure use of the key is renamed. Decide each of these lines.</source>
            <translation>所有确定用到该键的地方都会重命名。以下各行请逐一决定。</translation>
        </message>
        <message>
            <source>Every thread forgets it, for good.</source>
            <translation>所有会话都将永久忘记它。</translation>
        </message>
        <message>
            <source>Examples</source>
            <translation>示例</translation>
        </message>
        <message>
            <source>Exited with status {status}</source>
            <translation>已退出，状态码 {status}</translation>
        </message>
        <message>
            <source>Expand</source>
            <translation>展开</translation>
        </message>
        <message>
            <source>Expectation</source>
            <translation>预期</translation>
        </message>
        <message>
            <source>Expectations</source>
            <translation>预期</translation>
        </message>
        <message>
            <source>Expected</source>
            <translation>预期</translation>
        </message>
        <message>
            <source>Expected {outcome}.</source>
            <translation>预期 {outcome}。</translation>
        </message>
        <message>
            <source>Experiment</source>
            <translation>实验</translation>
        </message>
        <message>
            <source>Experiments</source>
            <translation>实验</translation>
        </message>
        <message>
            <source>Export</source>
            <translation>导出</translation>
        </message>
        <message>
            <source>Export Mermaid…</source>
            <translation>导出 Mermaid…</translation>
        </message>
        <message>
            <source>Export PNG…</source>
            <translation>导出 PNG…</translation>
        </message>
        <message>
            <source>Export Python file…</source>
            <translation>导出 Python 文件…</translation>
        </message>
        <message>
            <source>Export SVG…</source>
            <translation>导出 SVG…</translation>
        </message>
        <message>
            <source>Export as a package</source>
            <translation>导出为包</translation>
        </message>
        <message>
            <source>Export as a package…</source>
            <translation>导出为包…</translation>
        </message>
        <message>
            <source>Export as a server</source>
            <translation>导出为服务器</translation>
        </message>
        <message>
            <source>Export as a server…</source>
            <translation>导出为服务器…</translation>
        </message>
        <message>
            <source>Export for LangGraph’s SqliteSaver</source>
            <translation>导出供 LangGraph 的 SqliteSaver 使用</translation>
        </message>
        <message>
            <source>Export the results</source>
            <translation>导出结果</translation>
        </message>
        <message>
            <source>Export thread…</source>
            <translation>导出会话…</translation>
        </message>
        <message>
            <source>Exported to {file}</source>
            <translation>已导出到 {file}</translation>
        </message>
        <message>
            <source>Exported to {file}, with {helpers}</source>
            <translation>已导出到 {file}，附带 {helpers}</translation>
        </message>
        <message>
            <source>Exporting…</source>
            <translation>正在导出…</translation>
        </message>
        <message>
            <source>Export…</source>
            <translation>导出…</translation>
        </message>
        <message>
            <source>Expression</source>
            <translation>表达式</translation>
        </message>
        <message>
            <source>Extra body (JSON)</source>
            <translation>附加请求体（JSON）</translation>
        </message>
        <message>
            <source>Fail</source>
            <translation>报错</translation>
        </message>
        <message>
            <source>Fail an attempt that takes longer. 0 sets no limit.</source>
            <translation>单次尝试超过此时长即失败。0 表示不限制。</translation>
        </message>
        <message>
            <source>Failed</source>
            <translation>失败</translation>
        </message>
        <message>
            <source>Failed in {node}</source>
            <translation>在 {node} 失败</translation>
        </message>
        <message>
            <source>Fails, and does not run</source>
            <translation>直接失败，不运行</translation>
        </message>
        <message>
            <source>Fall back to another model</source>
            <translation>改用备用模型</translation>
        </message>
        <message>
            <source>Fallback</source>
            <translation>备用模型</translation>
        </message>
        <message>
            <source>Fallback model</source>
            <translation>备用模型</translation>
        </message>
        <message>
            <source>FastAPI, with streams and metrics, on SQLite, PostgreSQL, Redis or Valkey.</source>
            <translation>FastAPI，支持流式输出和指标，可用 SQLite、PostgreSQL、Redis 或 Valkey。</translation>
        </message>
        <message>
            <source>Field name</source>
            <translation>字段名</translation>
        </message>
        <message>
            <source>Fields</source>
            <translation>字段</translation>
        </message>
        <message>
            <source>Fields from an example</source>
            <translation>从示例生成字段</translation>
        </message>
        <message>
            <source>File or URL</source>
            <translation>文件或 URL</translation>
        </message>
        <message>
            <source>File search</source>
            <translation>文件搜索</translation>
        </message>
        <message>
            <source>Files</source>
            <translation>文件</translation>
        </message>
        <message>
            <source>Files: {files}, of which new or changed: {changed}. Passages: {passages}.</source>
            <translation>文件 {files} 个，其中新增或有变化的 {changed} 个。段落 {passages} 个。</translation>
        </message>
        <message>
            <source>File…</source>
            <translation>文件…</translation>
        </message>
        <message>
            <source>Fill in “{field}”.</source>
            <translation>请填写“{field}”。</translation>
        </message>
        <message>
            <source>Final state</source>
            <translation>最终状态</translation>
        </message>
        <message>
            <source>Find a file</source>
            <translation>查找文件</translation>
        </message>
        <message>
            <source>Find a node</source>
            <translation>查找节点</translation>
        </message>
        <message>
            <source>Find a node…</source>
            <translation>查找节点…</translation>
        </message>
        <message>
            <source>Find the deciding step</source>
            <translation>查找决定性步骤</translation>
        </message>
        <message>
            <source>Find the deciding step…</source>
            <translation>查找决定性步骤…</translation>
        </message>
        <message>
            <source>Find unsaved edits</source>
            <translation>查找未保存的编辑</translation>
        </message>
        <message>
            <source>Finished</source>
            <translation>已完成</translation>
        </message>
        <message>
            <source>Finished steps are saved.</source>
            <translation>已完成的步骤均已保存。</translation>
        </message>
        <message>
            <source>First wait (s)</source>
            <translation>首次等待（秒）</translation>
        </message>
        <message>
            <source>Fit the graph</source>
            <translation>显示整张图</translation>
        </message>
        <message>
            <source>Fix this before running</source>
            <translation>运行前请先修正</translation>
        </message>
        <message>
            <source>Folder</source>
            <translation>文件夹</translation>
        </message>
        <message>
            <source>Folder…</source>
            <translation>文件夹…</translation>
        </message>
        <message>
            <source>Follow</source>
            <translation>跟随</translation>
        </message>
        <message>
            <source>Follow a coding agent</source>
            <translation>跟随编程智能体</translation>
        </message>
        <message>
            <source>Follow the run into subgraphs</source>
            <translation>跟随运行进入子图</translation>
        </message>
        <message>
            <source>Follows the decision of an Approval node.</source>
            <translation>按“审批”节点的决定选择路由。</translation>
        </message>
        <message>
            <source>For each item</source>
            <translation>对每一项</translation>
        </message>
        <message>
            <source>For one that is made only during the run, end its name with a question mark.</source>
            <translation>如果它只在运行期间才创建，请在名称末尾加上问号。</translation>
        </message>
        <message>
            <source>For the key of the state, write state["{key}"].</source>
            <translation>要使用状态的键，请写 state["{key}"]。</translation>
        </message>
        <message>
            <source>For this long, reuse the result when the node gets the same input. 0 turns it off.</source>
            <translation>在此时长内，输入相同则复用结果。0 表示关闭。</translation>
        </message>
        <message>
            <source>For this run, the factory made a graph that differs from the one shown in: {nodes}.</source>
            <translation>工厂函数为本次运行生成的图与显示的图在以下方面不同：{nodes}。</translation>
        </message>
        <message>
            <source>Forget</source>
            <translation>移除</translation>
        </message>
        <message>
            <source>Fork and pause</source>
            <translation>分叉并暂停</translation>
        </message>
        <message>
            <source>Fork and run</source>
            <translation>分叉并运行</translation>
        </message>
        <message>
            <source>Fork anyway</source>
            <translation>仍然分叉</translation>
        </message>
        <message>
            <source>Fork before {node}, and run on.</source>
            <translation>在 {node} 之前分叉，并继续运行。</translation>
        </message>
        <message>
            <source>Fork here</source>
            <translation>在此分叉</translation>
        </message>
        <message>
            <source>Fork in the program</source>
            <translation>在程序中分叉</translation>
        </message>
        <message>
            <source>Frames</source>
            <translation>栈帧</translation>
        </message>
        <message>
            <source>From</source>
            <translation>起点</translation>
        </message>
        <message>
            <source>From JSON…</source>
            <translation>从 JSON 生成…</translation>
        </message>
        <message>
            <source>From MCP: {servers}</source>
            <translation>来自 MCP：{servers}</translation>
        </message>
        <message>
            <source>From a file…</source>
            <translation>从文件导入…</translation>
        </message>
        <message>
            <source>From an MCP server</source>
            <translation>来自 MCP 服务器</translation>
        </message>
        <message>
            <source>From its call number</source>
            <translation>从第几次调用起</translation>
        </message>
        <message>
            <source>From the project’s .env: {names}</source>
            <translation>来自项目的 .env：{names}</translation>
        </message>
        <message>
            <source>From {node} to…</source>
            <translation>从 {node} 连到…</translation>
        </message>
        <message>
            <source>From {node}, by {way}</source>
            <translation>从 {node} 起，按{way}</translation>
        </message>
        <message>
            <source>Function</source>
            <translation>函数</translation>
        </message>
        <message>
            <source>Further inputs</source>
            <translation>后续输入</translation>
        </message>
        <message>
            <source>Give a JSON object, as in {example}.</source>
            <translation>请输入 JSON 对象，例如 {example}。</translation>
        </message>
        <message>
            <source>Give a SQLite file, or a URL such as {url}.</source>
            <translation>请提供 SQLite 文件，或形如 {url} 的 URL。</translation>
        </message>
        <message>
            <source>Give a URL such as {url}.</source>
            <translation>请提供形如 {url} 的 URL。</translation>
        </message>
        <message>
            <source>Give a namespace and a key.</source>
            <translation>请填写命名空间和键。</translation>
        </message>
        <message>
            <source>Give a value, or take it out of the Python below.</source>
            <translation>请填写一个值，或把它从下面的 Python 中删去。</translation>
        </message>
        <message>
            <source>Give an answer.</source>
            <translation>请给出回答。</translation>
        </message>
        <message>
            <source>Give back the draft of the run that asks</source>
            <translation>交还提问的那次运行的草稿</translation>
        </message>
        <message>
            <source>Give it that type</source>
            <translation>设为该类型</translation>
        </message>
        <message>
            <source>Give it to `.with_config(…)` on the compiled graph, or to the run.</source>
            <translation>请把它传给已编译图的 `.with_config(…)`，或传给运行。</translation>
        </message>
        <message>
            <source>Give one decision for each call, in this order: {tools}. The answer has {count}.</source>
            <translation>请按此顺序为每个调用给出一个决定：{tools}。回答中有 {count} 个。</translation>
        </message>
        <message>
            <source>Give the case an input.</source>
            <translation>请为用例提供输入。</translation>
        </message>
        <message>
            <source>Give the saved model a name.</source>
            <translation>请为保存的模型命名。</translation>
        </message>
        <message>
            <source>Give this node a name in the code first.</source>
            <translation>请先在代码中为此节点命名。</translation>
        </message>
        <message>
            <source>Give “{key}” the reducer {reducer}</source>
            <translation>为“{key}”设置归并函数 {reducer}</translation>
        </message>
        <message>
            <source>Give “{name}” both an input price and an output price.</source>
            <translation>请为“{name}”同时填写输入价格和输出价格。</translation>
        </message>
        <message>
            <source>Given with each run and never changed or saved, such as a user's id.</source>
            <translation>每次运行时提供，不会被修改或保存，例如用户 ID。</translation>
        </message>
        <message>
            <source>Gives a score</source>
            <translation>给出分数</translation>
        </message>
        <message>
            <source>Gives a score from 0 to 1, and passes from</source>
            <translation>给出 0 到 1 的分数，及格线为</translation>
        </message>
        <message>
            <source>Gives this result, and does not run</source>
            <translation>直接给出此结果，不运行</translation>
        </message>
        <message>
            <source>Go</source>
            <translation>转到</translation>
        </message>
        <message>
            <source>Go back to it</source>
            <translation>返回该运行</translation>
        </message>
        <message>
            <source>Go on live</source>
            <translation>改用真实调用继续</translation>
        </message>
        <message>
            <source>Go on without it</source>
            <translation>不用它，继续</translation>
        </message>
        <message>
            <source>Go to</source>
            <translation>转到</translation>
        </message>
        <message>
            <source>Go to its last change</source>
            <translation>转到它最近一次变更</translation>
        </message>
        <message>
            <source>Go to the next problem</source>
            <translation>转到下一个问题</translation>
        </message>
        <message>
            <source>Go to the next region</source>
            <translation>转到下一个区域</translation>
        </message>
        <message>
            <source>Go to…</source>
            <translation>转到…</translation>
        </message>
        <message>
            <source>Going round again</source>
            <translation>再来一轮</translation>
        </message>
        <message>
            <source>Graph</source>
            <translation>图</translation>
        </message>
        <message>
            <source>Graph canvas</source>
            <translation>图画布</translation>
        </message>
        <message>
            <source>Graphs</source>
            <translation>图</translation>
        </message>
        <message>
            <source>Group</source>
            <translation>分组</translation>
        </message>
        <message>
            <source>Group by</source>
            <translation>分组依据</translation>
        </message>
        <message>
            <source>HTTP</source>
            <translation>HTTP</translation>
        </message>
        <message>
            <source>HTTP request</source>
            <translation>HTTP 请求</translation>
        </message>
        <message>
            <source>HTTP with SSE (older)</source>
            <translation>HTTP 加 SSE（旧版）</translation>
        </message>
        <message>
            <source>Hand over when</source>
            <translation>交接条件</translation>
        </message>
        <message>
            <source>Handled error of {tool}</source>
            <translation>{tool} 的已处理错误</translation>
        </message>
        <message>
            <source>Handled error of {tool}: {error}</source>
            <translation>{tool} 的已处理错误：{error}</translation>
        </message>
        <message>
            <source>Handoff</source>
            <translation>交接</translation>
        </message>
        <message>
            <source>Has a model fill in state keys, and checks each against its type.</source>
            <translation>让模型填写状态键，并逐个检查类型。</translation>
        </message>
        <message>
            <source>Has no effect on a run</source>
            <translation>不影响运行</translation>
        </message>
        <message>
            <source>Headers</source>
            <translation>请求头</translation>
        </message>
        <message>
            <source>Heat map</source>
            <translation>热力图</translation>
        </message>
        <message>
            <source>Heat map of cost</source>
            <translation>费用热力图</translation>
        </message>
        <message>
            <source>Heat map of time</source>
            <translation>耗时热力图</translation>
        </message>
        <message>
            <source>Heat map of tokens</source>
            <translation>token 热力图</translation>
        </message>
        <message>
            <source>Height</source>
            <translation>高度</translation>
        </message>
        <message>
            <source>Helpers’ code</source>
            <translation>辅助代码</translation>
        </message>
        <message>
            <source>Hide personal data</source>
            <translation>隐藏个人信息</translation>
        </message>
        <message>
            <source>Hide what matches a pattern</source>
            <translation>隐藏匹配某个模式的内容</translation>
        </message>
        <message>
            <source>High effort</source>
            <translation>高强度</translation>
        </message>
        <message>
            <source>Highest effort</source>
            <translation>最高强度</translation>
        </message>
        <message>
            <source>History</source>
            <translation>历史</translation>
        </message>
        <message>
            <source>History of {key}</source>
            <translation>{key} 的历史</translation>
        </message>
        <message>
            <source>Hold Alt</source>
            <translation>按住 Alt</translation>
        </message>
        <message>
            <source>Hosts and commands</source>
            <translation>主机和命令</translation>
        </message>
        <message>
            <source>How many more times to try when the node fails, waiting longer each time.</source>
            <translation>节点失败后再试几次，每次等待更久。</translation>
        </message>
        <message>
            <source>Human</source>
            <translation>用户</translation>
        </message>
        <message>
            <source>IP addresses</source>
            <translation>IP 地址</translation>
        </message>
        <message>
            <source>IT WRITES NOTHING</source>
            <translation>没有写入任何内容</translation>
        </message>
        <message>
            <source>If any key is marked, a run returns only the marked keys.</source>
            <translation>若有键被勾选，运行只返回勾选的键。</translation>
        </message>
        <message>
            <source>If any key is marked, a run takes only the marked keys.</source>
            <translation>若有键被勾选，运行只接收勾选的键。</translation>
        </message>
        <message>
            <source>If it is to hold JSON, make its type Object.</source>
            <translation>如果它要保存 JSON，请将其类型设为“对象”。</translation>
        </message>
        <message>
            <source>If one is needed. It is not stored.</source>
            <translation>需要时填写。不会被保存。</translation>
        </message>
        <message>
            <source>If the graph has its own store, that shows once the graph is loaded.</source>
            <translation>如果图有自己的存储，加载图之后就会显示。</translation>
        </message>
        <message>
            <source>If you leave it, it goes on with all its runs, and its output is no longer shown.</source>
            <translation>若保持运行，它会继续执行所有运行，但不再显示其输出。</translation>
        </message>
        <message>
            <source>Import cases</source>
            <translation>导入用例</translation>
        </message>
        <message>
            <source>Imports, helpers, classes and reducers that every node can use.</source>
            <translation>所有节点都能使用的导入、辅助函数、类和归并函数。</translation>
        </message>
        <message>
            <source>Import…</source>
            <translation>导入…</translation>
        </message>
        <message>
            <source>In Python only a route has a label.</source>
            <translation>在 Python 中只有路由才有标签。</translation>
        </message>
        <message>
            <source>In XML and HTML, each value is escaped.</source>
            <translation>在 XML 和 HTML 中，每个值都会被转义。</translation>
        </message>
        <message>
            <source>In a rerun that passed</source>
            <translation>通过的一次重跑中</translation>
        </message>
        <message>
            <source>In langgraph.json, store.path gives no store.</source>
            <translation>langgraph.json 中的 store.path 没有给出存储。</translation>
        </message>
        <message>
            <source>In langgraph.json, {key} has a wrong value.</source>
            <translation>langgraph.json 中 {key} 的值有误。</translation>
        </message>
        <message>
            <source>In langgraph.json, {key} names {path}, which was not found.</source>
            <translation>langgraph.json 中的 {key} 指向 {path}，但未找到。</translation>
        </message>
        <message>
            <source>In the run</source>
            <translation>运行中</translation>
        </message>
        <message>
            <source>In this run</source>
            <translation>本次运行中</translation>
        </message>
        <message>
            <source>In use now</source>
            <translation>当前使用</translation>
        </message>
        <message>
            <source>In {file}, graph “{graph}” must look like "./file.py:graph".</source>
            <translation>在 {file} 中，图“{graph}”必须形如 "./file.py:graph"。</translation>
        </message>
        <message>
            <source>In {file}, “{entry}” builds the graph but does not give it back. Return the graph from a function, or keep it in a variable of the module.</source>
            <translation>在 {file} 中，“{entry}”构建了图，但没有返回它。请从函数返回该图，或将它保存在模块变量中。</translation>
        </message>
        <message>
            <source>In {function}</source>
            <translation>在 {function} 中</translation>
        </message>
        <message>
            <source>In {node}: {error}</source>
            <translation>在 {node} 中：{error}</translation>
        </message>
        <message>
            <source>In “{key}”, {why}.</source>
            <translation>在“{key}”中，{why}。</translation>
        </message>
        <message>
            <source>Index now</source>
            <translation>立即建立索引</translation>
        </message>
        <message>
            <source>Input</source>
            <translation>输入</translation>
        </message>
        <message>
            <source>Input as JSON</source>
            <translation>以 JSON 输入</translation>
        </message>
        <message>
            <source>Input price</source>
            <translation>输入价格</translation>
        </message>
        <message>
            <source>Insert a node</source>
            <translation>插入节点</translation>
        </message>
        <message>
            <source>Inspector</source>
            <translation>属性</translation>
        </message>
        <message>
            <source>Instructions</source>
            <translation>指令</translation>
        </message>
        <message>
            <source>Into</source>
            <translation>步入</translation>
        </message>
        <message>
            <source>Into this key</source>
            <translation>写入此键</translation>
        </message>
        <message>
            <source>Is `{key}` a typo?</source>
            <translation>`{key}` 是否拼错了？</translation>
        </message>
        <message>
            <source>Is exactly</source>
            <translation>完全等于</translation>
        </message>
        <message>
            <source>Is this the state's key?</source>
            <translation>这是状态的键吗？</translation>
        </message>
        <message>
            <source>It answered</source>
            <translation>模型已回答</translation>
        </message>
        <message>
            <source>It answered in {time}: {reply}</source>
            <translation>模型在 {time} 内作答：{reply}</translation>
        </message>
        <message>
            <source>It asks</source>
            <translation>它的提问</translation>
        </message>
        <message>
            <source>It asks a question, but is compiled with checkpointer=False. Outside the debugger, the answer would run it again from its start. Leave that argument out.</source>
            <translation>它会提问，但编译时设置了 checkpointer=False。在调试器之外，回答会让它从头重新运行。请去掉该参数。</translation>
        </message>
        <message>
            <source>It asks a question, which only a run of its node can do.</source>
            <translation>它会提问，而只有运行其节点时才能提问。</translation>
        </message>
        <message>
            <source>It assigns to state[{key}], which is lost. Return {{key}: …} instead.</source>
            <translation>它给 state[{key}] 赋值，该值会丢失。请改为返回 {{key}: …}。</translation>
        </message>
        <message>
            <source>It called a tool</source>
            <translation>模型调用了工具</translation>
        </message>
        <message>
            <source>It called no tool.</source>
            <translation>它没有调用任何工具。</translation>
        </message>
        <message>
            <source>It called {tools}.</source>
            <translation>它调用了 {tools}。</translation>
        </message>
        <message>
            <source>It came with the input. Give that again, or supply it in an edit.</source>
            <translation>它来自输入。请再次给出该输入，或通过编辑提供它。</translation>
        </message>
        <message>
            <source>It cannot be copied into this agent's call. Do that in the code:</source>
            <translation>无法把它复制到这个智能体的调用中。请在代码中完成：</translation>
        </message>
        <message>
            <source>It changed “{key}” in place.</source>
            <translation>它就地修改了“{key}”。</translation>
        </message>
        <message>
            <source>It chose {nodes} in its own code, so the edit leaves that route as it was. Run again from this node to have it choose anew.</source>
            <translation>它在自己的代码中选择了 {nodes}，因此编辑不会改变该路由。从此节点重新运行，可让它重新选择。</translation>
        </message>
        <message>
            <source>It did not come to it.</source>
            <translation>未运行到此处。</translation>
        </message>
        <message>
            <source>It doubles each time.</source>
            <translation>每次加倍。</translation>
        </message>
        <message>
            <source>It ended as {status}.</source>
            <translation>它的结束状态为 {status}。</translation>
        </message>
        <message>
            <source>It fails from the start, so no step is to blame.</source>
            <translation>它从一开始就会失败，因此不能归咎于任何步骤。</translation>
        </message>
        <message>
            <source>It formats the variable “{name}” itself.</source>
            <translation>它自行格式化变量“{name}”。</translation>
        </message>
        <message>
            <source>It gave no answer in five minutes.</source>
            <translation>它在五分钟内没有回应。</translation>
        </message>
        <message>
            <source>It goes in {folder}</source>
            <translation>将保存在 {folder}</translation>
        </message>
        <message>
            <source>It goes to “{node}”, which is not a node, so nothing runs.</source>
            <translation>它跳往“{node}”，但这不是节点，因此不会运行任何内容。</translation>
        </message>
        <message>
            <source>It had finished, but not on the edited values, so its result is dropped.</source>
            <translation>它已经完成，但用的不是编辑后的值，因此其结果被丢弃。</translation>
        </message>
        <message>
            <source>It had not finished after {n} seconds.</source>
            <translation>它在 {n} 秒后仍未完成。</translation>
        </message>
        <message>
            <source>It has a brace that is not closed or not doubled.</source>
            <translation>其中有未闭合或未双写的花括号。</translation>
        </message>
        <message>
            <source>It has braces right around a variable, which here mean no variable.</source>
            <translation>其中有紧贴变量的花括号，在此处不表示变量。</translation>
        </message>
        <message>
            <source>It has no recording, so its tools would run for real. Record it first.</source>
            <translation>它没有录制，其工具会真实运行。请先录制。</translation>
        </message>
        <message>
            <source>It has the Mustache tag {tag}, which is no variable.</source>
            <translation>其中的 Mustache 标签 {tag} 不是变量。</translation>
        </message>
        <message>
            <source>It has the function’s variables. Leave it empty to pause every time.</source>
            <translation>可使用函数的变量。留空则每次都暂停。</translation>
        </message>
        <message>
            <source>It holds no graph.</source>
            <translation>其中没有图。</translation>
        </message>
        <message>
            <source>It is a {form} template, which can hold code.</source>
            <translation>它是 {form} 模板，可能含有代码。</translation>
        </message>
        <message>
            <source>It is damaged. Move it away to start afresh; the project is not affected.</source>
            <translation>它已损坏。将它移走即可重新开始；项目不受影响。</translation>
        </message>
        <message>
            <source>It is kept in your keyring or, without one, in the project’s git-ignored .env file.</source>
            <translation>密钥保存在系统密钥环中；没有密钥环时，保存在项目中被 git 忽略的 .env 文件里。</translation>
        </message>
        <message>
            <source>It is limiting requests, or the quota is spent.</source>
            <translation>它正在限制请求，或配额已用完。</translation>
        </message>
        <message>
            <source>It is not known how this store would rank them.</source>
            <translation>无法得知此存储会如何为它们排序。</translation>
        </message>
        <message>
            <source>It is not text.</source>
            <translation>它不是文本。</translation>
        </message>
        <message>
            <source>It is sent only to {host}, and never saved in the project file.</source>
            <translation>密钥只发送给 {host}，绝不会存入项目文件。</translation>
        </message>
        <message>
            <source>It is set only in {nodes}. Lead through there first, or choose another key.</source>
            <translation>它只在 {nodes} 中设置。请先经过那里，或选择其他键。</translation>
        </message>
        <message>
            <source>It is taken out of {file}.</source>
            <translation>它将从 {file} 中移除。</translation>
        </message>
        <message>
            <source>It is too large to compare, or is not text.</source>
            <translation>它太大而无法比较，或者不是文本。</translation>
        </message>
        <message>
            <source>It is used when {variable} is not set.</source>
            <translation>未设置 {variable} 时使用它。</translation>
        </message>
        <message>
            <source>It is written into your file as Python, which you then edit as code.</source>
            <translation>它会以 Python 代码写入你的文件，之后按代码编辑。</translation>
        </message>
        <message>
            <source>It may have no value.</source>
            <translation>可以没有值。</translation>
        </message>
        <message>
            <source>It needs Mustache, which has no way to write these braces as text.</source>
            <translation>它需要 Mustache，而 Mustache 无法把这些花括号写成文本。</translation>
        </message>
        <message>
            <source>It needs a name.</source>
            <translation>它需要一个名称。</translation>
        </message>
        <message>
            <source>It needs a value.</source>
            <translation>需要一个值。</translation>
        </message>
        <message>
            <source>It offers no tools.</source>
            <translation>它没有提供任何工具。</translation>
        </message>
        <message>
            <source>It reached the step limit.</source>
            <translation>它达到了步数上限。</translation>
        </message>
        <message>
            <source>It returned {result}.</source>
            <translation>它返回了 {result}。</translation>
        </message>
        <message>
            <source>It returned “{key}”, which is not a state key, so the value is dropped.</source>
            <translation>它返回了“{key}”，但这不是状态键，因此该值被丢弃。</translation>
        </message>
        <message>
            <source>It scored {score}.</source>
            <translation>得分为 {score}。</translation>
        </message>
        <message>
            <source>It starts at 0 whenever the loop is entered, so the loop gets all its rounds.</source>
            <translation>每次进入循环时都从 0 开始，因此循环能用满所有轮数。</translation>
        </message>
        <message>
            <source>It stopped before its end.</source>
            <translation>它在结束前停止了。</translation>
        </message>
        <message>
            <source>It took {time} on the state of “{step}”. Nothing was saved.</source>
            <translation>在“{step}”的状态上运行，用时 {time}。未保存任何内容。</translation>
        </message>
        <message>
            <source>It was not made here. Its Python runs with your rights: it can read and change your files and use the network. You are asked only once.</source>
            <translation>它不是在这里创建的。其 Python 代码以你的权限运行，可以读写你的文件并访问网络。此问题只询问一次。</translation>
        </message>
        <message>
            <source>It was not written by an export, or has been edited since.</source>
            <translation>它不是由导出生成的，或在导出后被编辑过。</translation>
        </message>
        <message>
            <source>It was recorded running a graph that it no longer runs.</source>
            <translation>录制时它运行了一个图，而现在不再运行。</translation>
        </message>
        <message>
            <source>It was recorded with another answer to its question.</source>
            <translation>录制时对其问题给出的是另一个回答。</translation>
        </message>
        <message>
            <source>It was recorded with other values in {places}.</source>
            <translation>录制时 {places} 中的值与现在不同。</translation>
        </message>
        <message>
            <source>It was {value}</source>
            <translation>实际为 {value}</translation>
        </message>
        <message>
            <source>It wrote nothing.</source>
            <translation>它没有写入任何内容。</translation>
        </message>
        <message>
            <source>Its Sends keep their payloads, which can be edited (--edit-send).</source>
            <translation>它的 Send 保留原有载荷，载荷可以编辑（--edit-send）。</translation>
        </message>
        <message>
            <source>Its arguments could not be read.</source>
            <translation>无法读取它的参数。</translation>
        </message>
        <message>
            <source>Its clients are real</source>
            <translation>其客户端是真实的</translation>
        </message>
        <message>
            <source>Its fields replace those that are here. A null makes a field optional.</source>
            <translation>其字段将替换现有字段。值为 null 的字段将设为可选。</translation>
        </message>
        <message>
            <source>Its graphs are: {graphs}.</source>
            <translation>其中的图有：{graphs}。</translation>
        </message>
        <message>
            <source>Its input</source>
            <translation>它的输入</translation>
        </message>
        <message>
            <source>Its key</source>
            <translation>它的键</translation>
        </message>
        <message>
            <source>Its name</source>
            <translation>它的名称</translation>
        </message>
        <message>
            <source>Its replies are written in advance. Click to switch to a real model.</source>
            <translation>它的回复是预先写好的。点击可切换到真实模型。</translation>
        </message>
        <message>
            <source>Its reply is over {size} MB, and was not recorded.</source>
            <translation>它的回复超过 {size} MB，未被录制。</translation>
        </message>
        <message>
            <source>Its reply was not read, or only through `raw`, and so was not recorded.</source>
            <translation>它的回复未被读取，或只通过 `raw` 读取，因此未被录制。</translation>
        </message>
        <message>
            <source>Its result holds an object whose class is gone or has changed.</source>
            <translation>它的结果中有一个对象，其类已不存在或已改变。</translation>
        </message>
        <message>
            <source>Its result was not recorded: a {type} cannot be stored.</source>
            <translation>它的结果未被录制：{type} 无法存储。</translation>
        </message>
        <message>
            <source>Its settings are kept as they are:</source>
            <translation>其设置会原样保留：</translation>
        </message>
        <message>
            <source>Its settings are offered in every project. The key is not copied.</source>
            <translation>它的设置可在每个项目中选用。密钥不会被复制。</translation>
        </message>
        <message>
            <source>Its type decides the form. A list of messages gets the answer as the user's.</source>
            <translation>键的类型决定表单形式。写入消息列表时，回答成为用户的消息。</translation>
        </message>
        <message>
            <source>Its variable “{name}” cannot be the name of a key.</source>
            <translation>其变量“{name}”不能用作键名。</translation>
        </message>
        <message>
            <source>Its {tag} escapes a value for HTML, as no prompt here does.</source>
            <translation>其中的 {tag} 会对值做 HTML 转义，而此处的提示词不会。</translation>
        </message>
        <message>
            <source>JSON</source>
            <translation>JSON</translation>
        </message>
        <message>
            <source>JSON example</source>
            <translation>JSON 示例</translation>
        </message>
        <message>
            <source>JSON schema</source>
            <translation>JSON Schema</translation>
        </message>
        <message>
            <source>JSON, field by field</source>
            <translation>JSON，逐个字段填写</translation>
        </message>
        <message>
            <source>JSON, written out</source>
            <translation>JSON，直接书写</translation>
        </message>
        <message>
            <source>JSON. A node’s result is an object with the state keys that it writes.</source>
            <translation>JSON。节点的结果是一个对象，包含它写入的状态键。</translation>
        </message>
        <message>
            <source>Join</source>
            <translation>连接方式</translation>
        </message>
        <message>
            <source>Judge</source>
            <translation>评判模型</translation>
        </message>
        <message>
            <source>Keep a todo list</source>
            <translation>维护待办清单</translation>
        </message>
        <message>
            <source>Keep editing</source>
            <translation>继续编辑</translation>
        </message>
        <message>
            <source>Keep it alive, so that its runs can be forked</source>
            <translation>保持程序存活，以便分叉其运行</translation>
        </message>
        <message>
            <source>Keep it in your own settings, outside the project.</source>
            <translation>保存在你自己的设置中，不放入项目。</translation>
        </message>
        <message>
            <source>Keep mine</source>
            <translation>保留我的</translation>
        </message>
        <message>
            <source>Keep the latest (tokens)</source>
            <translation>保留最近的（token）</translation>
        </message>
        <message>
            <source>Keep the middleware's limit</source>
            <translation>保留中间件的上限</translation>
        </message>
        <message>
            <source>Keep the routes</source>
            <translation>保留路由</translation>
        </message>
        <message>
            <source>Keep the routes (--keep-routes), or run again from that node.</source>
            <translation>请保留路由（--keep-routes），或从该节点重新运行。</translation>
        </message>
        <message>
            <source>Kept</source>
            <translation>已保留</translation>
        </message>
        <message>
            <source>Kept as you edited them: {files}</source>
            <translation>已保留你编辑过的文件：{files}</translation>
        </message>
        <message>
            <source>Key</source>
            <translation>键</translation>
        </message>
        <message>
            <source>Key and connection…</source>
            <translation>密钥和连接…</translation>
        </message>
        <message>
            <source>Key name</source>
            <translation>键名</translation>
        </message>
        <message>
            <source>Key's variable</source>
            <translation>密钥的环境变量</translation>
        </message>
        <message>
            <source>Keys</source>
            <translation>状态键</translation>
        </message>
        <message>
            <source>Keywords</source>
            <translation>关键词</translation>
        </message>
        <message>
            <source>Kind</source>
            <translation>类型</translation>
        </message>
        <message>
            <source>Known after a run</source>
            <translation>运行后可知</translation>
        </message>
        <message>
            <source>LANGSMITH_ENDPOINT is not a URL.</source>
            <translation>LANGSMITH_ENDPOINT 不是 URL。</translation>
        </message>
        <message>
            <source>Label</source>
            <translation>标签</translation>
        </message>
        <message>
            <source>LangGraph keeps the name “{name}” for itself.</source>
            <translation>名称“{name}”由 LangGraph 保留。</translation>
        </message>
        <message>
            <source>LangGraph reads the state back from its checkpoint here, and that changed {keys}. It runs validators again, and keeps no tuples, time zones or untracked values.</source>
            <translation>LangGraph 在这里从检查点读回状态，这改变了 {keys}。它会再次运行校验器，且不保留元组、时区和未跟踪的值。</translation>
        </message>
        <message>
            <source>LangGraph server</source>
            <translation>LangGraph 服务器</translation>
        </message>
        <message>
            <source>LangGraph {version} cannot be stepped exactly by this release of StateGraph Studio. {cause}</source>
            <translation>此版本的 StateGraph Studio 无法精确地单步执行 LangGraph {version}。{cause}</translation>
        </message>
        <message>
            <source>Lay out automatically</source>
            <translation>自动布局</translation>
        </message>
        <message>
            <source>Lay out left to right</source>
            <translation>从左到右布局</translation>
        </message>
        <message>
            <source>Lay out top to bottom</source>
            <translation>从上到下布局</translation>
        </message>
        <message>
            <source>Laying out {count} nodes…</source>
            <translation>正在为 {count} 个节点布局…</translation>
        </message>
        <message>
            <source>Lead that route elsewhere, or change the code:</source>
            <translation>请将该路由引向别处，或修改代码：</translation>
        </message>
        <message>
            <source>Least similarity</source>
            <translation>最低相似度</translation>
        </message>
        <message>
            <source>Leave</source>
            <translation>保留</translation>
        </message>
        <message>
            <source>Leave all</source>
            <translation>全部保留</translation>
        </message>
        <message>
            <source>Leave empty for TAVILY_API_KEY or BRAVE_API_KEY.</source>
            <translation>留空则使用 TAVILY_API_KEY 或 BRAVE_API_KEY。</translation>
        </message>
        <message>
            <source>Leave empty for all the agent's.</source>
            <translation>留空表示智能体的全部工具。</translation>
        </message>
        <message>
            <source>Leave empty for all.</source>
            <translation>留空表示全部。</translation>
        </message>
        <message>
            <source>Leave empty for any answer.</source>
            <translation>留空则接受任意回答。</translation>
        </message>
        <message>
            <source>Leave empty for the agent's own.</source>
            <translation>留空则使用智能体自己的。</translation>
        </message>
        <message>
            <source>Leave empty for the project's folder.</source>
            <translation>留空则使用项目文件夹。</translation>
        </message>
        <message>
            <source>Leave empty for the provider's usual one.</source>
            <translation>留空则使用提供商的默认值。</translation>
        </message>
        <message>
            <source>Leave empty to count all calls.</source>
            <translation>留空则统计所有调用。</translation>
        </message>
        <message>
            <source>Leave empty to run those of the chat models that lead here.</source>
            <translation>留空则执行连到此处的对话模型的工具。</translation>
        </message>
        <message>
            <source>Leave empty to use the function of this name in the shared code.</source>
            <translation>留空则使用共享代码中的同名函数。</translation>
        </message>
        <message>
            <source>Leave it running</source>
            <translation>保持运行</translation>
        </message>
        <message>
            <source>Leave out results whose cosine similarity is lower.</source>
            <translation>排除余弦相似度低于此值的结果。</translation>
        </message>
        <message>
            <source>Leave the subgraph</source>
            <translation>离开子图</translation>
        </message>
        <message>
            <source>Leaves this subgraph for that node when no edge drawn from here applies.</source>
            <translation>若从这里出发的边都不适用，则离开此子图，跳到该节点。</translation>
        </message>
        <message>
            <source>Left</source>
            <translation>左侧</translation>
        </message>
        <message>
            <source>Left out, as they cannot be read: {count}</source>
            <translation>因无法读取而略过：{count}</translation>
        </message>
        <message>
            <source>Left try</source>
            <translation>左侧尝试</translation>
        </message>
        <message>
            <source>Let it go on</source>
            <translation>让它继续</translation>
        </message>
        <message>
            <source>Let the program go on</source>
            <translation>让程序继续</translation>
        </message>
        <message>
            <source>Lets the model read a database. It cannot change it.</source>
            <translation>让模型读取数据库，但不能修改。</translation>
        </message>
        <message>
            <source>Lets the model save a fact about the user, or search those that were saved.</source>
            <translation>让模型保存关于用户的信息，或搜索已保存的信息。</translation>
        </message>
        <message>
            <source>Lets the model search a folder of text, Markdown, CSV and PDF files.</source>
            <translation>让模型搜索一个文件夹中的文本、Markdown、CSV 和 PDF 文件。</translation>
        </message>
        <message>
            <source>Light theme</source>
            <translation>浅色主题</translation>
        </message>
        <message>
            <source>Limit model calls</source>
            <translation>限制模型调用</translation>
        </message>
        <message>
            <source>Limit tool calls</source>
            <translation>限制工具调用</translation>
        </message>
        <message>
            <source>Line {line} of the code in {part} has a syntax error: {error}.</source>
            <translation>{part}中代码的第 {line} 行有语法错误：{error}。</translation>
        </message>
        <message>
            <source>Line {line} of the shared code has a syntax error: {error}.</source>
            <translation>共享代码第 {line} 行有语法错误：{error}。</translation>
        </message>
        <message>
            <source>Line {line} of {file} calls input() while it is being imported.</source>
            <translation>{file} 第 {line} 行在导入时调用了 input()。</translation>
        </message>
        <message>
            <source>Line {line} of {file} runs another chain, and does so at each load.</source>
            <translation>{file} 第 {line} 行运行了另一条链，每次加载都会如此。</translation>
        </message>
        <message>
            <source>Line {line} of {file} runs another graph, and does so at each load.</source>
            <translation>{file} 第 {line} 行运行了另一个图，且每次加载都会运行。</translation>
        </message>
        <message>
            <source>Line {line} of {file} runs the graph while it is being imported.</source>
            <translation>{file} 第 {line} 行在导入时运行了这个图。</translation>
        </message>
        <message>
            <source>Line {line} of {file} would call {call}() whenever the server starts. Move it under if __name__ == "__main__".</source>
            <translation>{file} 第 {line} 行会在每次服务器启动时调用 {call}()。请将其移到 if __name__ == "__main__" 之下。</translation>
        </message>
        <message>
            <source>Line {line}: {cause}.</source>
            <translation>第 {line} 行：{cause}。</translation>
        </message>
        <message>
            <source>Lines of your code that still name “{key}”: {count}</source>
            <translation>你的代码中仍有 {count} 行提到“{key}”</translation>
        </message>
        <message>
            <source>List</source>
            <translation>列表</translation>
        </message>
        <message>
            <source>List its tools</source>
            <translation>列出其工具</translation>
        </message>
        <message>
            <source>List of choices</source>
            <translation>选项列表</translation>
        </message>
        <message>
            <source>List of numbers</source>
            <translation>数字列表</translation>
        </message>
        <message>
            <source>List of objects</source>
            <translation>对象列表</translation>
        </message>
        <message>
            <source>List of texts</source>
            <translation>文本列表</translation>
        </message>
        <message>
            <source>List of whole numbers</source>
            <translation>整数列表</translation>
        </message>
        <message>
            <source>List the server’s models</source>
            <translation>列出服务器的模型</translation>
        </message>
        <message>
            <source>Live</source>
            <translation>真实调用</translation>
        </message>
        <message>
            <source>Live runs: {runs}. By the latest results, about {calls} model calls and {cost}.</source>
            <translation>真实运行：{runs} 次。按最近的结果估计，约 {calls} 次模型调用，费用 {cost}。</translation>
        </message>
        <message>
            <source>Live tokens</source>
            <translation>实时 token</translation>
        </message>
        <message>
            <source>Load</source>
            <translation>加载</translation>
        </message>
        <message>
            <source>Load the graph</source>
            <translation>加载图</translation>
        </message>
        <message>
            <source>Load theirs</source>
            <translation>载入磁盘版本</translation>
        </message>
        <message>
            <source>Loading cannot stop there, because what follows defines or changes something that the graph uses: {names}.</source>
            <translation>加载无法在那里停止，因为其后的代码定义或修改了图用到的内容：{names}。</translation>
        </message>
        <message>
            <source>Loading stopped there, and the rest of that file was not run.</source>
            <translation>加载已在那里停止，该文件的其余部分没有运行。</translation>
        </message>
        <message>
            <source>Loading the graph…</source>
            <translation>正在加载图…</translation>
        </message>
        <message>
            <source>Location</source>
            <translation>位置</translation>
        </message>
        <message>
            <source>Logic</source>
            <translation>逻辑</translation>
        </message>
        <message>
            <source>Longest reply (tokens)</source>
            <translation>最长回复（token）</translation>
        </message>
        <message>
            <source>Look for</source>
            <translation>查找内容</translation>
        </message>
        <message>
            <source>Looking back at {step}</source>
            <translation>正在回看 {step}</translation>
        </message>
        <message>
            <source>Loop</source>
            <translation>循环</translation>
        </message>
        <message>
            <source>Low effort</source>
            <translation>低强度</translation>
        </message>
        <message>
            <source>MAC addresses</source>
            <translation>MAC 地址</translation>
        </message>
        <message>
            <source>MCP server</source>
            <translation>MCP 服务器</translation>
        </message>
        <message>
            <source>MCP servers can be added only to a drawn project.</source>
            <translation>只能向绘制的项目添加 MCP 服务器。</translation>
        </message>
        <message>
            <source>MCP servers from JSON</source>
            <translation>从 JSON 导入 MCP 服务器</translation>
        </message>
        <message>
            <source>MCP tools</source>
            <translation>MCP 工具</translation>
        </message>
        <message>
            <source>Made of</source>
            <translation>组成</translation>
        </message>
        <message>
            <source>Make a subgraph</source>
            <translation>创建子图</translation>
        </message>
        <message>
            <source>Make its folder writable, or set SGSTUDIO_DATA to another folder.</source>
            <translation>请让其文件夹可写，或将 SGSTUDIO_DATA 设为另一个文件夹。</translation>
        </message>
        <message>
            <source>Make real calls, also for cases that have a recording.</source>
            <translation>即使用例有录制，也进行真实调用。</translation>
        </message>
        <message>
            <source>Make “{key}” an input</source>
            <translation>将“{key}”设为输入</translation>
        </message>
        <message>
            <source>Makes model.invoke() stream, as it does behind a chat server. Off, each request is sent as your program wrote it.</source>
            <translation>让 model.invoke() 以流式方式请求，就像在聊天服务器中那样。关闭时，每个请求都按程序原样发送。</translation>
        </message>
        <message>
            <source>Map and reduce</source>
            <translation>映射与归并</translation>
        </message>
        <message>
            <source>Map over list</source>
            <translation>遍历列表</translation>
        </message>
        <message>
            <source>Matches</source>
            <translation>匹配</translation>
        </message>
        <message>
            <source>May change something outside the graph: {names}</source>
            <translation>可能改变图之外的内容：{names}</translation>
        </message>
        <message>
            <source>Mean score</source>
            <translation>平均分</translation>
        </message>
        <message>
            <source>Meaning, with a model on this machine</source>
            <translation>语义，使用本机模型</translation>
        </message>
        <message>
            <source>Meaning, with an OpenAI-compatible server</source>
            <translation>语义，使用 OpenAI 兼容服务器</translation>
        </message>
        <message>
            <source>Median latency</source>
            <translation>延迟中位数</translation>
        </message>
        <message>
            <source>Medium effort</source>
            <translation>中等强度</translation>
        </message>
        <message>
            <source>Memories</source>
            <translation>记忆</translation>
        </message>
        <message>
            <source>Memory</source>
            <translation>记忆</translation>
        </message>
        <message>
            <source>Merge</source>
            <translation>合并</translation>
        </message>
        <message>
            <source>Message</source>
            <translation>消息</translation>
        </message>
        <message>
            <source>Message {number} is not one text template.</source>
            <translation>第 {number} 条消息不是单个文本模板。</translation>
        </message>
        <message>
            <source>Messages</source>
            <translation>消息</translation>
        </message>
        <message>
            <source>Messages that “{name}” removes stay in “{key}”, because a Send in code gives it its input. Remove them in a node after it.</source>
            <translation>“{name}”移除的消息仍会留在“{key}”中，因为其输入来自代码中的 Send。请在其后的节点中移除这些消息。</translation>
        </message>
        <message>
            <source>Method</source>
            <translation>方法</translation>
        </message>
        <message>
            <source>Middleware</source>
            <translation>中间件</translation>
        </message>
        <message>
            <source>Minimal effort</source>
            <translation>最低强度</translation>
        </message>
        <message>
            <source>Minimap</source>
            <translation>小地图</translation>
        </message>
        <message>
            <source>Model</source>
            <translation>模型</translation>
        </message>
        <message>
            <source>Model calls: {n}</source>
            <translation>模型调用：{n}</translation>
        </message>
        <message>
            <source>Model retries</source>
            <translation>模型重试</translation>
        </message>
        <message>
            <source>Model {side}</source>
            <translation>模型 {side}</translation>
        </message>
        <message>
            <source>Model's choice</source>
            <translation>模型选择</translation>
        </message>
        <message>
            <source>Models</source>
            <translation>模型</translation>
        </message>
        <message>
            <source>Models cannot call a tool named “{name}”. Rename it with up to 64 of the letters A to Z, digits, _ and -.</source>
            <translation>模型无法调用名为“{name}”的工具。请用最多 64 个字符重命名，只用字母 A 到 Z、数字、_ 和 -。</translation>
        </message>
        <message>
            <source>ModuleNotFoundError: the installed {top} has no module {name}.</source>
            <translation>ModuleNotFoundError：已安装的 {top} 中没有模块 {name}。</translation>
        </message>
        <message>
            <source>More conditions</source>
            <translation>更多条件</translation>
        </message>
        <message>
            <source>More settings</source>
            <translation>更多设置</translation>
        </message>
        <message>
            <source>Most US dollars</source>
            <translation>费用上限（美元）</translation>
        </message>
        <message>
            <source>Most at once</source>
            <translation>并发上限</translation>
        </message>
        <message>
            <source>Most calls</source>
            <translation>最多调用次数</translation>
        </message>
        <message>
            <source>Most model calls</source>
            <translation>模型调用上限</translation>
        </message>
        <message>
            <source>Most reruns</source>
            <translation>重跑次数上限</translation>
        </message>
        <message>
            <source>Most reruns ended with an error, so nothing can be told from them. {error}</source>
            <translation>多数重跑以错误结束，因此无法得出结论。{error}</translation>
        </message>
        <message>
            <source>Most results</source>
            <translation>结果数上限</translation>
        </message>
        <message>
            <source>Most rounds</source>
            <translation>轮数上限</translation>
        </message>
        <message>
            <source>Most rows</source>
            <translation>行数上限</translation>
        </message>
        <message>
            <source>Most tokens</source>
            <translation>Token 上限</translation>
        </message>
        <message>
            <source>Most tools</source>
            <translation>最多工具数</translation>
        </message>
        <message>
            <source>Mouse and keyboard</source>
            <translation>鼠标和键盘</translation>
        </message>
        <message>
            <source>Move down</source>
            <translation>下移</translation>
        </message>
        <message>
            <source>Move left</source>
            <translation>左移</translation>
        </message>
        <message>
            <source>Move right</source>
            <translation>右移</translation>
        </message>
        <message>
            <source>Move the reducer</source>
            <translation>移动归并函数</translation>
        </message>
        <message>
            <source>Move this jump in the code.</source>
            <translation>请在代码中移动此跳转。</translation>
        </message>
        <message>
            <source>Move up</source>
            <translation>上移</translation>
        </message>
        <message>
            <source>Move without snapping</source>
            <translation>移动时不吸附</translation>
        </message>
        <message>
            <source>Move {name} up</source>
            <translation>上移 {name}</translation>
        </message>
        <message>
            <source>My agent</source>
            <translation>我的智能体</translation>
        </message>
        <message>
            <source>My own Runnable</source>
            <translation>我自己的 Runnable</translation>
        </message>
        <message>
            <source>NO NODE HAS RUN</source>
            <translation>尚无节点运行</translation>
        </message>
        <message>
            <source>Name</source>
            <translation>名称</translation>
        </message>
        <message>
            <source>Name or remove the others.</source>
            <translation>请为其他的命名，或将其删除。</translation>
        </message>
        <message>
            <source>Name the graph to serve, as in {file}:graph.</source>
            <translation>请指定要提供服务的图，如 {file}:graph。</translation>
        </message>
        <message>
            <source>Name the key.</source>
            <translation>请指定键。</translation>
        </message>
        <message>
            <source>Name the model that it should use.</source>
            <translation>请填写它应使用的模型。</translation>
        </message>
        <message>
            <source>Name the tool.</source>
            <translation>请填写工具名称。</translation>
        </message>
        <message>
            <source>Name the version</source>
            <translation>为版本命名</translation>
        </message>
        <message>
            <source>Name this version…</source>
            <translation>为此版本命名…</translation>
        </message>
        <message>
            <source>Namespace</source>
            <translation>命名空间</translation>
        </message>
        <message>
            <source>Needs approval</source>
            <translation>需要批准</translation>
        </message>
        <message>
            <source>Never type a key here: name the environment variable that holds it.</source>
            <translation>切勿在此输入密钥：请填写保存密钥的环境变量名。</translation>
        </message>
        <message>
            <source>New case</source>
            <translation>新建用例</translation>
        </message>
        <message>
            <source>New input was given before an earlier run on this thread had finished, which a case cannot repeat. Run it in a new thread, and save that.</source>
            <translation>此会话上先前的运行尚未结束就给出了新输入，用例无法重现这种情况。请在新会话中运行后再保存。</translation>
        </message>
        <message>
            <source>New project</source>
            <translation>新建项目</translation>
        </message>
        <message>
            <source>New project…</source>
            <translation>新建项目…</translation>
        </message>
        <message>
            <source>New run…</source>
            <translation>新的运行…</translation>
        </message>
        <message>
            <source>New thread</source>
            <translation>新会话</translation>
        </message>
        <message>
            <source>Newer threads</source>
            <translation>较新的会话</translation>
        </message>
        <message>
            <source>No</source>
            <translation>否</translation>
        </message>
        <message>
            <source>No changes.</source>
            <translation>没有更改。</translation>
        </message>
        <message>
            <source>No closed window has left edits unsaved.</source>
            <translation>已关闭的窗口没有留下未保存的编辑。</translation>
        </message>
        <message>
            <source>No graph is loaded.</source>
            <translation>尚未加载图。</translation>
        </message>
        <message>
            <source>No graph was found in {file}. Name it or the function that makes it, as in {file}:{factories}.</source>
            <translation>在 {file} 中没有找到图。请指定它或生成它的函数，例如 {file}:{factories}。</translation>
        </message>
        <message>
            <source>No graph was found in {file}. Name it or the function that makes it, as in {name}:make_graph.</source>
            <translation>在 {file} 中没有找到图。请指定它或生成它的函数，例如 {name}:make_graph。</translation>
        </message>
        <message>
            <source>No heat map</source>
            <translation>不显示热力图</translation>
        </message>
        <message>
            <source>No limit</source>
            <translation>不限制</translation>
        </message>
        <message>
            <source>No line has changed.</source>
            <translation>没有任何行发生变化。</translation>
        </message>
        <message>
            <source>No model is saved as “{name}”.</source>
            <translation>没有以“{name}”为名保存的模型。</translation>
        </message>
        <message>
            <source>No node has finished on this branch.</source>
            <translation>此分支上还没有节点完成。</translation>
        </message>
        <message>
            <source>No node made this step. Pick a later one.</source>
            <translation>这一步不是由节点产生的。请选择后面的步骤。</translation>
        </message>
        <message>
            <source>No one step decides it: the chance of passing falls over several.</source>
            <translation>没有单独的决定性步骤：通过的概率是在多个步骤中逐渐下降的。</translation>
        </message>
        <message>
            <source>No problems. The graph is checked as you edit.</source>
            <translation>没有问题。编辑时会自动检查。</translation>
        </message>
        <message>
            <source>No process is connected</source>
            <translation>没有已连接的进程</translation>
        </message>
        <message>
            <source>No question with the id “{question}” is waiting. {waiting}</source>
            <translation>没有 ID 为“{question}”的问题在等待。{waiting}</translation>
        </message>
        <message>
            <source>No recovery copy could be kept: {error}</source>
            <translation>无法保存恢复副本：{error}</translation>
        </message>
        <message>
            <source>No reply</source>
            <translation>没有回复</translation>
        </message>
        <message>
            <source>No rerun finished within the budget. {why}</source>
            <translation>没有重跑在预算内完成。{why}</translation>
        </message>
        <message>
            <source>No step yet</source>
            <translation>尚无步骤</translation>
        </message>
        <message>
            <source>No text in the code went into this call.</source>
            <translation>这次调用没有用到代码中的文本。</translation>
        </message>
        <message>
            <source>No threads</source>
            <translation>没有会话</translation>
        </message>
        <message>
            <source>No tool call</source>
            <translation>无工具调用</translation>
        </message>
        <message>
            <source>No try yet</source>
            <translation>尚无尝试</translation>
        </message>
        <message>
            <source>No variables were kept for this frame.</source>
            <translation>未保留此栈帧的变量。</translation>
        </message>
        <message>
            <source>Node</source>
            <translation>节点</translation>
        </message>
        <message>
            <source>Node in the parent graph</source>
            <translation>父图中的节点</translation>
        </message>
        <message>
            <source>Node name</source>
            <translation>节点名称</translation>
        </message>
        <message>
            <source>Node or tool</source>
            <translation>节点或工具</translation>
        </message>
        <message>
            <source>Node palette</source>
            <translation>节点面板</translation>
        </message>
        <message>
            <source>None</source>
            <translation>无</translation>
        </message>
        <message>
            <source>None in its forms</source>
            <translation>表单中没有</translation>
        </message>
        <message>
            <source>None is affected</source>
            <translation>均不受影响</translation>
        </message>
        <message>
            <source>None is.</source>
            <translation>一个也没有。</translation>
        </message>
        <message>
            <source>None named. Code can read your environment.</source>
            <translation>未指定。代码可以读取你的环境变量。</translation>
        </message>
        <message>
            <source>None yet</source>
            <translation>暂无</translation>
        </message>
        <message>
            <source>None yet.</source>
            <translation>暂无。</translation>
        </message>
        <message>
            <source>Not a real model: it gives the replies that you list, with no key or network.</source>
            <translation>不是真实模型：按你列出的内容回复，无需密钥和网络。</translation>
        </message>
        <message>
            <source>Not affected</source>
            <translation>不受影响</translation>
        </message>
        <message>
            <source>Not evaluated yet</source>
            <translation>尚未求值</translation>
        </message>
        <message>
            <source>Not followed in langgraph.json: {keys}.</source>
            <translation>langgraph.json 中未被采用的项：{keys}。</translation>
        </message>
        <message>
            <source>Not run</source>
            <translation>未运行</translation>
        </message>
        <message>
            <source>Note</source>
            <translation>便签</translation>
        </message>
        <message>
            <source>Note for the model</source>
            <translation>给模型的备注</translation>
        </message>
        <message>
            <source>Notes</source>
            <translation>备注</translation>
        </message>
        <message>
            <source>Nothing comes after END.</source>
            <translation>END 之后不能有任何内容。</translation>
        </message>
        <message>
            <source>Nothing gives the function of {part} its `{name}`. Remove the parameter, or give it a default.</source>
            <translation>{part}的函数得不到参数 `{name}`。请删除该参数，或给它一个默认值。</translation>
        </message>
        <message>
            <source>Nothing has been run yet.</source>
            <translation>尚未运行过。</translation>
        </message>
        <message>
            <source>Nothing has been saved on the thread “{thread}” yet.</source>
            <translation>会话“{thread}”上尚未保存任何内容。</translation>
        </message>
        <message>
            <source>Nothing has run on this thread yet.</source>
            <translation>此会话上尚未运行过。</translation>
        </message>
        <message>
            <source>Nothing has run yet on this branch.</source>
            <translation>此分支上尚未运行过。</translation>
        </message>
        <message>
            <source>Nothing has written it yet.</source>
            <translation>还没有节点写入过它。</translation>
        </message>
        <message>
            <source>Nothing leads to START.</source>
            <translation>不能连到 START。</translation>
        </message>
        <message>
            <source>Nothing matches.</source>
            <translation>没有匹配项。</translation>
        </message>
        <message>
            <source>Nothing ran before this step.</source>
            <translation>此步之前没有运行任何内容。</translation>
        </message>
        <message>
            <source>Nothing reads “{key}”, so “{model}” never sees what “{name}” finds. Put {variable} in its instructions or its prompt.</source>
            <translation>没有任何地方读取“{key}”，因此“{model}”看不到“{name}”找到的内容。请在其指令或提示词中加入 {variable}。</translation>
        </message>
        <message>
            <source>Nothing reads “{key}”, so “{target}” runs even if the person refuses. Remove the edges that leave “{name}”, and draw them again.</source>
            <translation>没有任何地方读取“{key}”，因此即使审批人拒绝，“{target}”也会运行。请删除从“{name}”引出的边，再重新绘制。</translation>
        </message>
        <message>
            <source>Nothing runs after that step. Choose an earlier one.</source>
            <translation>该步骤之后没有可运行的内容。请选择更早的步骤。</translation>
        </message>
        <message>
            <source>Nothing starts {graph}. Draw an edge from START to its first node.</source>
            <translation>{graph}没有起点。请从 START 画一条边到第一个节点。</translation>
        </message>
        <message>
            <source>Nothing was saved on this thread. Run it again.</source>
            <translation>此会话上没有保存任何内容。请重新运行。</translation>
        </message>
        <message>
            <source>Now</source>
            <translation>现在</translation>
        </message>
        <message>
            <source>Number</source>
            <translation>数字</translation>
        </message>
        <message>
            <source>OTHER KEYS</source>
            <translation>其他键</translation>
        </message>
        <message>
            <source>OUTCOMES, WITH 95% INTERVALS. CLICK ONE TO OPEN IT AS A BRANCH.</source>
            <translation>各结果及 95% 置信区间。点击可作为分支打开。</translation>
        </message>
        <message>
            <source>Object</source>
            <translation>对象</translation>
        </message>
        <message>
            <source>Off</source>
            <translation>关闭</translation>
        </message>
        <message>
            <source>Older threads</source>
            <translation>较早的会话</translation>
        </message>
        <message>
            <source>On</source>
            <translation>开启</translation>
        </message>
        <message>
            <source>On a condition…</source>
            <translation>按条件连接…</translation>
        </message>
        <message>
            <source>On any error</source>
            <translation>任何错误发生时</translation>
        </message>
        <message>
            <source>On error go to</source>
            <translation>出错时转到</translation>
        </message>
        <message>
            <source>On: prompts and state are sent to {host}</source>
            <translation>已开启：提示词和状态会发送到 {host}</translation>
        </message>
        <message>
            <source>Once a conversation is long, replaces its older messages with a summary.</source>
            <translation>对话变长后，用摘要替换较早的消息。</translation>
        </message>
        <message>
            <source>One follows from the other.</source>
            <translation>其中一个是另一个的后续。</translation>
        </message>
        <message>
            <source>One line of Python</source>
            <translation>一行 Python</translation>
        </message>
        <message>
            <source>One of</source>
            <translation>可选值</translation>
        </message>
        <message>
            <source>One of LangChain's classes, or a name from the shared code.</source>
            <translation>LangChain 的某个类，或共享代码中的名称。</translation>
        </message>
        <message>
            <source>One of {nodes} changed “{key}” in place.</source>
            <translation>{nodes} 之一就地修改了“{key}”。</translation>
        </message>
        <message>
            <source>One on each line, named as in the profile or the class.</source>
            <translation>每行一个，名称与配置或类中的一致。</translation>
        </message>
        <message>
            <source>One on each line, or a JSON list</source>
            <translation>每行一个，或一个 JSON 列表</translation>
        </message>
        <message>
            <source>One route when the model called a tool, and another when it answered.</source>
            <translation>模型调用工具时走一条路由，直接作答时走另一条。</translation>
        </message>
        <message>
            <source>Only a fork can be stopped, as the program waits for its own runs.</source>
            <translation>只能停止分叉，因为程序在等待它自己的运行。</translation>
        </message>
        <message>
            <source>Only a join can start at several nodes.</source>
            <translation>只有汇合才能从多个节点出发。</translation>
        </message>
        <message>
            <source>Only a model call can be tried again.</source>
            <translation>只有模型调用才能重试。</translation>
        </message>
        <message>
            <source>Only a normal edge can wait for several nodes.</source>
            <translation>只有普通边才能等待多个节点。</translation>
        </message>
        <message>
            <source>Only a real model can be saved for other projects.</source>
            <translation>只有真实的模型才能保存给其他项目使用。</translation>
        </message>
        <message>
            <source>Only a run can tell the whole list.</source>
            <translation>完整列表只有运行后才知道。</translation>
        </message>
        <message>
            <source>Only a run can tell this text.</source>
            <translation>这段文本只有运行后才知道。</translation>
        </message>
        <message>
            <source>Only a run can tell what this call is given.</source>
            <translation>这个调用得到什么参数，只有运行后才知道。</translation>
        </message>
        <message>
            <source>Only a run can tell whether its calls need approval.</source>
            <translation>只有运行后才能知道其调用是否需要批准。</translation>
        </message>
        <message>
            <source>Only a run can tell whether the agent has it.</source>
            <translation>智能体是否带有它，只有运行后才知道。</translation>
        </message>
        <message>
            <source>Only a run can tell whether the agent has it: {reason}.</source>
            <translation>只有运行后才能确定智能体是否有此项：{reason}。</translation>
        </message>
        <message>
            <source>Only a run shows this graph, so it cannot be edited.</source>
            <translation>此图只在运行时才可见，因此无法编辑。</translation>
        </message>
        <message>
            <source>Only a run shows this part, so it cannot be edited here.</source>
            <translation>此部分只在运行时才可见，因此无法在这里编辑。</translation>
        </message>
        <message>
            <source>Only if it is not the provider's own.</source>
            <translation>仅当不使用提供商自己的地址时填写。</translation>
        </message>
        <message>
            <source>Only that node</source>
            <translation>仅该节点</translation>
        </message>
        <message>
            <source>Only these tools</source>
            <translation>仅限这些工具</translation>
        </message>
        <message>
            <source>Only this agent</source>
            <translation>仅此智能体</translation>
        </message>
        <message>
            <source>Only this part's function can be edited here. The rest is in the code.</source>
            <translation>这里只能编辑此部分的函数。其余内容在代码中。</translation>
        </message>
        <message>
            <source>Open</source>
            <translation>打开</translation>
        </message>
        <message>
            <source>Open a database</source>
            <translation>打开数据库</translation>
        </message>
        <message>
            <source>Open a database…</source>
            <translation>打开数据库…</translation>
        </message>
        <message>
            <source>Open a file of the project</source>
            <translation>打开项目文件</translation>
        </message>
        <message>
            <source>Open a file of the project…</source>
            <translation>打开项目文件…</translation>
        </message>
        <message>
            <source>Open a project or Python file…</source>
            <translation>打开项目或 Python 文件…</translation>
        </message>
        <message>
            <source>Open folder</source>
            <translation>打开文件夹</translation>
        </message>
        <message>
            <source>Open folder…</source>
            <translation>打开文件夹…</translation>
        </message>
        <message>
            <source>Open graph</source>
            <translation>当前打开的图</translation>
        </message>
        <message>
            <source>Open in my editor</source>
            <translation>在我的编辑器中打开</translation>
        </message>
        <message>
            <source>Open its graph</source>
            <translation>打开它的图</translation>
        </message>
        <message>
            <source>Open on its code…</source>
            <translation>基于代码打开…</translation>
        </message>
        <message>
            <source>Open on the timeline</source>
            <translation>在时间线上打开</translation>
        </message>
        <message>
            <source>Open one as a branch</source>
            <translation>将其中一个作为分支打开</translation>
        </message>
        <message>
            <source>Open the graph inside</source>
            <translation>打开其中的图</translation>
        </message>
        <message>
            <source>Open the rerun that passed, {branch}</source>
            <translation>打开通过的重跑 {branch}</translation>
        </message>
        <message>
            <source>Open the thread on its code</source>
            <translation>基于代码打开会话</translation>
        </message>
        <message>
            <source>OpenAI, or any server that speaks its API.</source>
            <translation>OpenAI，或任何兼容其 API 的服务器。</translation>
        </message>
        <message>
            <source>OpenAI-compatible</source>
            <translation>OpenAI 兼容</translation>
        </message>
        <message>
            <source>Opening the thread…</source>
            <translation>正在打开会话…</translation>
        </message>
        <message>
            <source>Opening…</source>
            <translation>正在打开…</translation>
        </message>
        <message>
            <source>Open…</source>
            <translation>打开…</translation>
        </message>
        <message>
            <source>Operator</source>
            <translation>运算符</translation>
        </message>
        <message>
            <source>Optional</source>
            <translation>可选</translation>
        </message>
        <message>
            <source>Options</source>
            <translation>选项</translation>
        </message>
        <message>
            <source>Or call the tool</source>
            <translation>或调用工具</translation>
        </message>
        <message>
            <source>Or in Python</source>
            <translation>或使用 Python</translation>
        </message>
        <message>
            <source>Or its folder</source>
            <translation>或其所在文件夹</translation>
        </message>
        <message>
            <source>Or the variable</source>
            <translation>或环境变量</translation>
        </message>
        <message>
            <source>Order desk</source>
            <translation>订单服务台</translation>
        </message>
        <message>
            <source>Other code uses this too:</source>
            <translation>其他代码也用到了它：</translation>
        </message>
        <message>
            <source>Other keys ({n})</source>
            <translation>其他键（{n}）</translation>
        </message>
        <message>
            <source>Other runs that are paused: {n}</source>
            <translation>其他已暂停的运行：{n}</translation>
        </message>
        <message>
            <source>Otherwise an exception in a tool fails this node.</source>
            <translation>否则工具抛出异常会使此节点失败。</translation>
        </message>
        <message>
            <source>Otherwise you are asked if a rerun comes to one.</source>
            <translation>否则，重跑遇到时会询问你。</translation>
        </message>
        <message>
            <source>Out</source>
            <translation>步出</translation>
        </message>
        <message>
            <source>Output</source>
            <translation>输出</translation>
        </message>
        <message>
            <source>Output price</source>
            <translation>输出价格</translation>
        </message>
        <message>
            <source>Overlap (letters)</source>
            <translation>重叠（字符）</translation>
        </message>
        <message>
            <source>Overwrite</source>
            <translation>覆盖</translation>
        </message>
        <message>
            <source>Overwriting it removes the red lines and adds the green.</source>
            <translation>覆盖会删除红色的行，并加入绿色的行。</translation>
        </message>
        <message>
            <source>PASSES WHEN RUN AGAIN FROM BEFORE</source>
            <translation>从其之前重跑的通过率</translation>
        </message>
        <message>
            <source>Pan</source>
            <translation>平移</translation>
        </message>
        <message>
            <source>Parameters</source>
            <translation>参数</translation>
        </message>
        <message>
            <source>Pass in</source>
            <translation>传入</translation>
        </message>
        <message>
            <source>Passage size (letters)</source>
            <translation>段落长度（字符）</translation>
        </message>
        <message>
            <source>Passages found: {count}</source>
            <translation>找到的段落：{count}</translation>
        </message>
        <message>
            <source>Passed</source>
            <translation>通过</translation>
        </message>
        <message>
            <source>Passes when run again</source>
            <translation>重跑的通过率</translation>
        </message>
        <message>
            <source>Password</source>
            <translation>密码</translation>
        </message>
        <message>
            <source>Past the limit</source>
            <translation>超过上限时</translation>
        </message>
        <message>
            <source>Paste</source>
            <translation>粘贴</translation>
        </message>
        <message>
            <source>Paste an example, and get its fields.</source>
            <translation>粘贴示例即可生成字段。</translation>
        </message>
        <message>
            <source>Paste an object with fields, or a list of them.</source>
            <translation>请粘贴带字段的对象，或此类对象的列表。</translation>
        </message>
        <message>
            <source>Paste the JSON from a server’s README or from another program. Its keys go to your keyring or to .env, and never into the project.</source>
            <translation>粘贴服务器 README 或其他程序中的 JSON。其中的密钥会存入密钥环或 .env，绝不会写入项目。</translation>
        </message>
        <message>
            <source>Paste the key</source>
            <translation>粘贴密钥</translation>
        </message>
        <message>
            <source>Paste the key.</source>
            <translation>请粘贴密钥。</translation>
        </message>
        <message>
            <source>Paste the mcpServers JSON that other programs use, or choose its file.</source>
            <translation>粘贴其他程序使用的 mcpServers JSON，或选择它的文件。</translation>
        </message>
        <message>
            <source>Path and calls</source>
            <translation>路径和调用</translation>
        </message>
        <message>
            <source>Pause</source>
            <translation>暂停</translation>
        </message>
        <message>
            <source>Pause the run first, to step through lines.</source>
            <translation>要逐行调试，请先暂停运行。</translation>
        </message>
        <message>
            <source>Paused</source>
            <translation>已暂停</translation>
        </message>
        <message>
            <source>Paused after {limit} steps, in case this is a runaway loop</source>
            <translation>已在 {limit} 步后暂停，以防循环失控</translation>
        </message>
        <message>
            <source>Paused at {cost}, with a budget of {budget}</source>
            <translation>已在花费 {cost} 时暂停，预算为 {budget}</translation>
        </message>
        <message>
            <source>Paused at {n} tokens, with a budget of {budget}</source>
            <translation>已在 {n} 个 token 时暂停，预算为 {budget}</translation>
        </message>
        <message>
            <source>Paused by the graph’s own interrupt</source>
            <translation>因图自身的中断而暂停</translation>
        </message>
        <message>
            <source>Paused: {model} has no known price, so the budget cannot count it</source>
            <translation>已暂停：{model} 的价格未知，无法计入预算</translation>
        </message>
        <message>
            <source>Paused: {model} reports no token counts, so the budget cannot count it</source>
            <translation>已暂停：{model} 不报告 token 数，无法计入预算</translation>
        </message>
        <message>
            <source>Pauses the run with a question, and saves the answer.</source>
            <translation>暂停运行并提问，然后保存回答。</translation>
        </message>
        <message>
            <source>Pauses until a person approves, edits or refuses.</source>
            <translation>暂停，直到有人批准、修改或拒绝。</translation>
        </message>
        <message>
            <source>People</source>
            <translation>人工</translation>
        </message>
        <message>
            <source>Personal data</source>
            <translation>个人信息</translation>
        </message>
        <message>
            <source>Pick a step of this node’s graph on the timeline first.</source>
            <translation>请先在时间线上选择此节点所在图的某一步。</translation>
        </message>
        <message>
            <source>Pin</source>
            <translation>固定</translation>
        </message>
        <message>
            <source>Pin its last result</source>
            <translation>固定其最近的结果</translation>
        </message>
        <message>
            <source>Pin this result</source>
            <translation>固定此结果</translation>
        </message>
        <message>
            <source>Pinned</source>
            <translation>已固定</translation>
        </message>
        <message>
            <source>Pinned: {pins}.</source>
            <translation>已固定：{pins}。</translation>
        </message>
        <message>
            <source>Pins</source>
            <translation>固定项</translation>
        </message>
        <message>
            <source>Pin…</source>
            <translation>固定…</translation>
        </message>
        <message>
            <source>Place</source>
            <translation>位置</translation>
        </message>
        <message>
            <source>Plain LangGraph with its dependencies, your files, your cases as tests, and langgraph.json for LangGraph’s server. Keys and runs stay here.</source>
            <translation>纯 LangGraph 代码及其依赖、你的文件、由用例生成的测试，以及供 LangGraph 服务器使用的 langgraph.json。密钥和运行记录留在本地。</translation>
        </message>
        <message>
            <source>Playground</source>
            <translation>试验台</translation>
        </message>
        <message>
            <source>Playground: {node}</source>
            <translation>试验台：{node}</translation>
        </message>
        <message>
            <source>Port</source>
            <translation>端口</translation>
        </message>
        <message>
            <source>Position, from 0 to {last}</source>
            <translation>位置，从 0 到 {last}</translation>
        </message>
        <message>
            <source>PostgreSQL has its own way to compare values in a filter.</source>
            <translation>PostgreSQL 在过滤时有自己的值比较方式。</translation>
        </message>
        <message>
            <source>Press Run. The state appears here, step by step, as it changes.</source>
            <translation>点击“运行”。状态的每一步变化都会显示在这里。</translation>
        </message>
        <message>
            <source>Preview</source>
            <translation>预览</translation>
        </message>
        <message>
            <source>Private keys ({n})</source>
            <translation>私有键（{n}）</translation>
        </message>
        <message>
            <source>Problems</source>
            <translation>问题</translation>
        </message>
        <message>
            <source>Processes connected: {n}</source>
            <translation>已连接的进程：{n}</translation>
        </message>
        <message>
            <source>Progress</source>
            <translation>进度</translation>
        </message>
        <message>
            <source>Project</source>
            <translation>项目</translation>
        </message>
        <message>
            <source>Project name</source>
            <translation>项目名称</translation>
        </message>
        <message>
            <source>Projects and programs</source>
            <translation>项目和程序</translation>
        </message>
        <message>
            <source>Prompt</source>
            <translation>提示词</translation>
        </message>
        <message>
            <source>Prompt caching</source>
            <translation>提示词缓存</translation>
        </message>
        <message>
            <source>Prompt, model and parser</source>
            <translation>提示词、模型和解析器</translation>
        </message>
        <message>
            <source>Provider</source>
            <translation>提供商</translation>
        </message>
        <message>
            <source>Providers</source>
            <translation>提供商</translation>
        </message>
        <message>
            <source>Pull</source>
            <translation>拉取</translation>
        </message>
        <message>
            <source>Pull from LangSmith</source>
            <translation>从 LangSmith 拉取</translation>
        </message>
        <message>
            <source>Pull from LangSmith…</source>
            <translation>从 LangSmith 拉取…</translation>
        </message>
        <message>
            <source>Push</source>
            <translation>推送</translation>
        </message>
        <message>
            <source>Push to LangSmith</source>
            <translation>推送到 LangSmith</translation>
        </message>
        <message>
            <source>Pushed to {url}</source>
            <translation>已推送到 {url}</translation>
        </message>
        <message>
            <source>Push…</source>
            <translation>推送…</translation>
        </message>
        <message>
            <source>Put a node on that way</source>
            <translation>在该路径上添加节点</translation>
        </message>
        <message>
            <source>Put before the list of routes.</source>
            <translation>放在路由列表之前。</translation>
        </message>
        <message>
            <source>Put that part under `if __name__ == "__main__":`.</source>
            <translation>请将该部分放到 `if __name__ == "__main__":` 之下。</translation>
        </message>
        <message>
            <source>Put this code right first.</source>
            <translation>请先修正此代码。</translation>
        </message>
        <message>
            <source>Put this right first: {problem}</source>
            <translation>请先修正：{problem}</translation>
        </message>
        <message>
            <source>Put this statement on a line of its own first.</source>
            <translation>请先让这条语句独占一行。</translation>
        </message>
        <message>
            <source>Put values in without escaping them</source>
            <translation>填入值时不转义</translation>
        </message>
        <message>
            <source>Pydantic model</source>
            <translation>Pydantic 模型</translation>
        </message>
        <message>
            <source>Python</source>
            <translation>Python</translation>
        </message>
        <message>
            <source>Python cannot import {file} by its name. Rename it.</source>
            <translation>Python 无法按名称导入 {file}。请重命名。</translation>
        </message>
        <message>
            <source>Python code</source>
            <translation>Python 代码</translation>
        </message>
        <message>
            <source>Python condition</source>
            <translation>Python 条件</translation>
        </message>
        <message>
            <source>Python function</source>
            <translation>Python 函数</translation>
        </message>
        <message>
            <source>Python interpreter</source>
            <translation>Python 解释器</translation>
        </message>
        <message>
            <source>Query</source>
            <translation>查询</translation>
        </message>
        <message>
            <source>Question</source>
            <translation>问题</translation>
        </message>
        <message>
            <source>Quit</source>
            <translation>退出</translation>
        </message>
        <message>
            <source>RESULT</source>
            <translation>结果</translation>
        </message>
        <message>
            <source>Raw text</source>
            <translation>原始文本</translation>
        </message>
        <message>
            <source>Reached by</source>
            <translation>连接方式</translation>
        </message>
        <message>
            <source>Reached {node}</source>
            <translation>已到达 {node}</translation>
        </message>
        <message>
            <source>Read again</source>
            <translation>重新读取</translation>
        </message>
        <message>
            <source>Read the reply as</source>
            <translation>回复解析为</translation>
        </message>
        <message>
            <source>Read-only</source>
            <translation>只读</translation>
        </message>
        <message>
            <source>Reading PostgreSQL needs an extra. Install it with: {install}</source>
            <translation>读取 PostgreSQL 需要一个可选组件。安装命令：{install}</translation>
        </message>
        <message>
            <source>Reading the cases…</source>
            <translation>正在读取用例…</translation>
        </message>
        <message>
            <source>Reading the run…</source>
            <translation>正在读取运行…</translation>
        </message>
        <message>
            <source>Reading the store needs the project’s own Python.</source>
            <translation>读取存储需要使用项目自己的 Python。</translation>
        </message>
        <message>
            <source>Reading {file}…</source>
            <translation>正在读取 {file}…</translation>
        </message>
        <message>
            <source>Reading…</source>
            <translation>正在读取…</translation>
        </message>
        <message>
            <source>Ready</source>
            <translation>就绪</translation>
        </message>
        <message>
            <source>Reasoning</source>
            <translation>推理</translation>
        </message>
        <message>
            <source>Received</source>
            <translation>接收</translation>
        </message>
        <message>
            <source>Recent</source>
            <translation>最近打开</translation>
        </message>
        <message>
            <source>Reconnect</source>
            <translation>重新连接</translation>
        </message>
        <message>
            <source>Reconnect an edge</source>
            <translation>重新连接边</translation>
        </message>
        <message>
            <source>Record replies</source>
            <translation>录制回复</translation>
        </message>
        <message>
            <source>Recorded</source>
            <translation>已录制</translation>
        </message>
        <message>
            <source>Recorded calls not made: {n}.</source>
            <translation>未发起的已录制调用：{n}。</translation>
        </message>
        <message>
            <source>Recorded threads</source>
            <translation>已记录的会话</translation>
        </message>
        <message>
            <source>Recover</source>
            <translation>恢复</translation>
        </message>
        <message>
            <source>Redo</source>
            <translation>重做</translation>
        </message>
        <message>
            <source>Reducers and parallel nodes do not expect that. Return the new value instead.</source>
            <translation>归并函数和并行节点不会预料到这种情况。请改为返回新值。</translation>
        </message>
        <message>
            <source>Refresh</source>
            <translation>刷新</translation>
        </message>
        <message>
            <source>Refuse the call</source>
            <translation>拒绝该调用</translation>
        </message>
        <message>
            <source>Refused</source>
            <translation>已拒绝</translation>
        </message>
        <message>
            <source>Regular expression</source>
            <translation>正则表达式</translation>
        </message>
        <message>
            <source>Reject</source>
            <translation>拒绝</translation>
        </message>
        <message>
            <source>Rejected</source>
            <translation>已拒绝</translation>
        </message>
        <message>
            <source>Reload</source>
            <translation>重新加载</translation>
        </message>
        <message>
            <source>Remember</source>
            <translation>记住</translation>
        </message>
        <message>
            <source>Remember {name}</source>
            <translation>记住 {name}</translation>
        </message>
        <message>
            <source>Remembers facts about each user across threads and restarts.</source>
            <translation>跨会话、跨重启记住每位用户的信息。</translation>
        </message>
        <message>
            <source>Remote sub-agents</source>
            <translation>远程子智能体</translation>
        </message>
        <message>
            <source>Remove</source>
            <translation>移除</translation>
        </message>
        <message>
            <source>Remove all</source>
            <translation>全部移除</translation>
        </message>
        <message>
            <source>Remove it.</source>
            <translation>请将其删除。</translation>
        </message>
        <message>
            <source>Remove the case</source>
            <translation>移除用例</translation>
        </message>
        <message>
            <source>Remove the default</source>
            <translation>删除默认值</translation>
        </message>
        <message>
            <source>Remove the edge</source>
            <translation>删除这条边</translation>
        </message>
        <message>
            <source>Remove the field</source>
            <translation>移除字段</translation>
        </message>
        <message>
            <source>Remove the normal edge</source>
            <translation>删除普通边</translation>
        </message>
        <message>
            <source>Remove the router</source>
            <translation>移除路由器</translation>
        </message>
        <message>
            <source>Remove the watch</source>
            <translation>移除监视</translation>
        </message>
        <message>
            <source>Remove {file}</source>
            <translation>移除 {file}</translation>
        </message>
        <message>
            <source>Remove {name}</source>
            <translation>移除 {name}</translation>
        </message>
        <message>
            <source>Remove “{name}”</source>
            <translation>删除“{name}”</translation>
        </message>
        <message>
            <source>Remove “{name}”?</source>
            <translation>移除“{name}”？</translation>
        </message>
        <message>
            <source>Rename</source>
            <translation>重命名</translation>
        </message>
        <message>
            <source>Rename all</source>
            <translation>全部重命名</translation>
        </message>
        <message>
            <source>Rename the key</source>
            <translation>重命名键</translation>
        </message>
        <message>
            <source>Rename the key.</source>
            <translation>请重命名该键。</translation>
        </message>
        <message>
            <source>Rename thread</source>
            <translation>重命名会话</translation>
        </message>
        <message>
            <source>Rename thread…</source>
            <translation>重命名会话…</translation>
        </message>
        <message>
            <source>Rename “{old}” to “{new}”</source>
            <translation>将“{old}”重命名为“{new}”</translation>
        </message>
        <message>
            <source>Rename…</source>
            <translation>重命名…</translation>
        </message>
        <message>
            <source>Repair and run</source>
            <translation>修复并运行</translation>
        </message>
        <message>
            <source>Repair knowledge base</source>
            <translation>维修知识库</translation>
        </message>
        <message>
            <source>Repair tool calls</source>
            <translation>修复工具调用</translation>
        </message>
        <message>
            <source>Repeat</source>
            <translation>重复</translation>
        </message>
        <message>
            <source>Repeat these for real</source>
            <translation>真实地重复执行这些</translation>
        </message>
        <message>
            <source>Repeat while</source>
            <translation>重复条件</translation>
        </message>
        <message>
            <source>Replace</source>
            <translation>替换</translation>
        </message>
        <message>
            <source>Replace it</source>
            <translation>替换</translation>
        </message>
        <message>
            <source>Replace it with a hash</source>
            <translation>替换为哈希值</translation>
        </message>
        <message>
            <source>Replace {file}?</source>
            <translation>要替换 {file} 吗？</translation>
        </message>
        <message>
            <source>Replay</source>
            <translation>重放</translation>
        </message>
        <message>
            <source>Replay on the recorded replies</source>
            <translation>用录制的回复重放</translation>
        </message>
        <message>
            <source>Replay the run</source>
            <translation>重放运行</translation>
        </message>
        <message>
            <source>Replay: no real calls</source>
            <translation>重放：没有真实调用</translation>
        </message>
        <message>
            <source>Replay: partly live</source>
            <translation>重放：部分真实运行</translation>
        </message>
        <message>
            <source>Replayed with those pins.</source>
            <translation>已使用这些固定项重放。</translation>
        </message>
        <message>
            <source>Replayed, but not identically.</source>
            <translation>已重放，但结果不完全相同。</translation>
        </message>
        <message>
            <source>Replayed. The state is identical to the recorded one.</source>
            <translation>已重放。状态与录制时完全相同。</translation>
        </message>
        <message>
            <source>Replies</source>
            <translation>回复</translation>
        </message>
        <message>
            <source>Replies past the first {size} MB of an import are not recorded.</source>
            <translation>导入期间超出前 {size} MB 的回复不会被录制。</translation>
        </message>
        <message>
            <source>Reply</source>
            <translation>回复</translation>
        </message>
        <message>
            <source>Reply goes to</source>
            <translation>回复写入</translation>
        </message>
        <message>
            <source>Reply {number} of the model “{name}” matches one name twice. Rename one.</source>
            <translation>模型“{name}”的第 {number} 条回复两次匹配同一个名称。请重命名其中一个。</translation>
        </message>
        <message>
            <source>Request timeout (s)</source>
            <translation>请求超时（秒）</translation>
        </message>
        <message>
            <source>Reruns: {n}</source>
            <translation>重跑：{n}</translation>
        </message>
        <message>
            <source>Research agent</source>
            <translation>研究智能体</translation>
        </message>
        <message>
            <source>Research, write and review</source>
            <translation>调研、写作与审稿</translation>
        </message>
        <message>
            <source>Reset the panels</source>
            <translation>重置面板</translation>
        </message>
        <message>
            <source>Respond</source>
            <translation>代为回答</translation>
        </message>
        <message>
            <source>Responded</source>
            <translation>已代为回答</translation>
        </message>
        <message>
            <source>Response goes to</source>
            <translation>响应写入</translation>
        </message>
        <message>
            <source>Responses</source>
            <translation>Responses</translation>
        </message>
        <message>
            <source>Restore</source>
            <translation>恢复</translation>
        </message>
        <message>
            <source>Restore them</source>
            <translation>恢复</translation>
        </message>
        <message>
            <source>Restore this prompt</source>
            <translation>恢复此提示词</translation>
        </message>
        <message>
            <source>Restore {name}</source>
            <translation>恢复 {name}</translation>
        </message>
        <message>
            <source>Restored {name}. Undo takes it back.</source>
            <translation>已恢复 {name}。可以撤销。</translation>
        </message>
        <message>
            <source>Result</source>
            <translation>结果</translation>
        </message>
        <message>
            <source>Result goes to</source>
            <translation>结果写入</translation>
        </message>
        <message>
            <source>Results</source>
            <translation>结果</translation>
        </message>
        <message>
            <source>Results go to</source>
            <translation>结果写入</translation>
        </message>
        <message>
            <source>Results to keep</source>
            <translation>保留的结果数</translation>
        </message>
        <message>
            <source>Resume</source>
            <translation>恢复运行</translation>
        </message>
        <message>
            <source>Retried after: {error}</source>
            <translation>出错后已重试：{error}</translation>
        </message>
        <message>
            <source>Retries</source>
            <translation>重试次数</translation>
        </message>
        <message>
            <source>Retrieval that grades itself</source>
            <translation>自我评分的检索</translation>
        </message>
        <message>
            <source>Retrieve</source>
            <translation>检索</translation>
        </message>
        <message>
            <source>Retry</source>
            <translation>重试</translation>
        </message>
        <message>
            <source>Retry the model</source>
            <translation>重试模型</translation>
        </message>
        <message>
            <source>Retry tools</source>
            <translation>重试工具</translation>
        </message>
        <message>
            <source>Review changes…</source>
            <translation>查看更改…</translation>
        </message>
        <message>
            <source>Right</source>
            <translation>右侧</translation>
        </message>
        <message>
            <source>Right try</source>
            <translation>右侧尝试</translation>
        </message>
        <message>
            <source>Route</source>
            <translation>路线</translation>
        </message>
        <message>
            <source>Router after {node}</source>
            <translation>{node} 之后的路由器</translation>
        </message>
        <message>
            <source>Routers</source>
            <translation>路由器</translation>
        </message>
        <message>
            <source>Routes cannot start at “{source}”.</source>
            <translation>路由不能从“{source}”出发。</translation>
        </message>
        <message>
            <source>Rules</source>
            <translation>规则</translation>
        </message>
        <message>
            <source>Run</source>
            <translation>运行</translation>
        </message>
        <message>
            <source>Run again from this node</source>
            <translation>从此节点重新运行</translation>
        </message>
        <message>
            <source>Run again from this step’s node</source>
            <translation>从这一步的节点重新运行</translation>
        </message>
        <message>
            <source>Run again from “{nodes}”, or supply or delete it in an edit.</source>
            <translation>请从“{nodes}”重新运行，或通过编辑提供或删除它。</translation>
        </message>
        <message>
            <source>Run again with the same input</source>
            <translation>用相同的输入再次运行</translation>
        </message>
        <message>
            <source>Run all</source>
            <translation>全部运行</translation>
        </message>
        <message>
            <source>Run both</source>
            <translation>两边都运行</translation>
        </message>
        <message>
            <source>Run from “{nodes}”</source>
            <translation>从“{nodes}”运行</translation>
        </message>
        <message>
            <source>Run it again</source>
            <translation>重新运行它</translation>
        </message>
        <message>
            <source>Run many times</source>
            <translation>多次运行</translation>
        </message>
        <message>
            <source>Run many times…</source>
            <translation>多次运行…</translation>
        </message>
        <message>
            <source>Run on</source>
            <translation>继续运行</translation>
        </message>
        <message>
            <source>Run on the recorded replies, with no real calls</source>
            <translation>用录制的回复运行，不进行真实调用</translation>
        </message>
        <message>
            <source>Run once, when nothing else is left to run.</source>
            <translation>等其他节点都运行完后，只运行一次。</translation>
        </message>
        <message>
            <source>Run or continue</source>
            <translation>运行或继续</translation>
        </message>
        <message>
            <source>Run settings</source>
            <translation>运行设置</translation>
        </message>
        <message>
            <source>Run settings…</source>
            <translation>运行设置…</translation>
        </message>
        <message>
            <source>Run the cases</source>
            <translation>运行用例</translation>
        </message>
        <message>
            <source>Run the command again</source>
            <translation>重新运行命令</translation>
        </message>
        <message>
            <source>Run the graph to see its model and tool calls, with time, tokens and cost.</source>
            <translation>运行图之后，即可看到模型和工具调用及其耗时、token 和费用。</translation>
        </message>
        <message>
            <source>Run these for real?</source>
            <translation>要真实运行这些吗？</translation>
        </message>
        <message>
            <source>Run this case</source>
            <translation>运行此用例</translation>
        </message>
        <message>
            <source>Run this node alone</source>
            <translation>单独运行此节点</translation>
        </message>
        <message>
            <source>Run this node many times…</source>
            <translation>多次运行此节点…</translation>
        </message>
        <message>
            <source>Run to here</source>
            <translation>运行到此处</translation>
        </message>
        <message>
            <source>Run with no shell. “python” is the project's own. Write a key as ${env:MY_API_KEY}.</source>
            <translation>不经 shell 运行。“python”指项目自己的解释器。密钥请写成 ${env:MY_API_KEY}。</translation>
        </message>
        <message>
            <source>Run {names} for each item</source>
            <translation>对每一项运行 {names}</translation>
        </message>
        <message>
            <source>Run {n}</source>
            <translation>第 {n} 次运行</translation>
        </message>
        <message>
            <source>Run {title}</source>
            <translation>运行 {title}</translation>
        </message>
        <message>
            <source>Run “{title}”?</source>
            <translation>运行“{title}”？</translation>
        </message>
        <message>
            <source>Run, break, answer and fork on a LangGraph server. Its threads stay there.</source>
            <translation>在 LangGraph 服务器上运行、中断、回答和分叉。会话保留在服务器上。</translation>
        </message>
        <message>
            <source>Runnable</source>
            <translation>Runnable</translation>
        </message>
        <message>
            <source>Running</source>
            <translation>运行中</translation>
        </message>
        <message>
            <source>Running an experiment</source>
            <translation>正在运行实验</translation>
        </message>
        <message>
            <source>Running {nodes}</source>
            <translation>正在运行 {nodes}</translation>
        </message>
        <message>
            <source>Running {node} alone…</source>
            <translation>正在单独运行 {node}…</translation>
        </message>
        <message>
            <source>Runs</source>
            <translation>运行次数</translation>
        </message>
        <message>
            <source>Runs a graph. The model fills in its input keys, and is told its output keys.</source>
            <translation>运行一个图。模型填写它的输入键，并得到它的输出键。</translation>
        </message>
        <message>
            <source>Runs for real in a replay</source>
            <translation>重放时真实运行</translation>
        </message>
        <message>
            <source>Runs the next node once for each item. Collect results in a key that adds.</source>
            <translation>对每一项运行一次下一个节点。请用可累加的键收集结果。</translation>
        </message>
        <message>
            <source>Runs the tools that a chat model has just called.</source>
            <translation>执行对话模型刚刚调用的工具。</translation>
        </message>
        <message>
            <source>SENT</source>
            <translation>发送</translation>
        </message>
        <message>
            <source>SINCE THIS STEP</source>
            <translation>此步之后</translation>
        </message>
        <message>
            <source>SQLite query</source>
            <translation>SQLite 查询</translation>
        </message>
        <message>
            <source>Sales and support pass the conversation to each other, and the last to speak takes the next turn.</source>
            <translation>销售与客服相互交接对话，下一轮由最后发言的一方接手。</translation>
        </message>
        <message>
            <source>Save</source>
            <translation>保存</translation>
        </message>
        <message>
            <source>Save a run as a test, add a case, or import a table of inputs and expectations.</source>
            <translation>把一次运行保存为测试、添加用例，或导入包含输入和预期的表格。</translation>
        </message>
        <message>
            <source>Save as test</source>
            <translation>保存为测试</translation>
        </message>
        <message>
            <source>Save as test…</source>
            <translation>保存为测试…</translation>
        </message>
        <message>
            <source>Save as…</source>
            <translation>另存为…</translation>
        </message>
        <message>
            <source>Save for other projects</source>
            <translation>保存给其他项目</translation>
        </message>
        <message>
            <source>Save for other projects…</source>
            <translation>保存给其他项目…</translation>
        </message>
        <message>
            <source>Save in a folder</source>
            <translation>保存到文件夹</translation>
        </message>
        <message>
            <source>Save mine</source>
            <translation>保存我的版本</translation>
        </message>
        <message>
            <source>Save the error in</source>
            <translation>错误写入</translation>
        </message>
        <message>
            <source>Save the run as a file</source>
            <translation>将运行保存为文件</translation>
        </message>
        <message>
            <source>Save the run as a file…</source>
            <translation>将运行保存为文件…</translation>
        </message>
        <message>
            <source>Save your changes first. The saved files are copied.</source>
            <translation>请先保存更改。复制的是已保存的文件。</translation>
        </message>
        <message>
            <source>Save your changes to {title}?</source>
            <translation>保存对 {title} 的更改吗？</translation>
        </message>
        <message>
            <source>Saved</source>
            <translation>已保存</translation>
        </message>
        <message>
            <source>Saved in {file}.</source>
            <translation>已保存到 {file}。</translation>
        </message>
        <message>
            <source>Saved {file}. It opens without the code or keys.</source>
            <translation>已保存 {file}。无需代码或密钥即可打开。</translation>
        </message>
        <message>
            <source>Saved, without the text that a field refused.</source>
            <translation>已保存，但不含被字段拒绝的文本。</translation>
        </message>
        <message>
            <source>Saves a fact about a user, or finds those that bear on a question.</source>
            <translation>保存关于用户的一条信息，或查找与问题相关的信息。</translation>
        </message>
        <message>
            <source>Say how the run should go on. It does so on a new branch, and the old one stays.</source>
            <translation>请选择如何继续运行。运行将在新分支上进行，原分支保留。</translation>
        </message>
        <message>
            <source>Say so, and go on</source>
            <translation>告知后继续</translation>
        </message>
        <message>
            <source>Say which key the input is for, as in input.KEY. The keys are: {keys}.</source>
            <translation>请指明输入对应哪个键，例如 input.KEY。键有：{keys}。</translation>
        </message>
        <message>
            <source>Say with “{key}” where the node goes: {nodes}.</source>
            <translation>请用“{key}”指明节点的去向：{nodes}。</translation>
        </message>
        <message>
            <source>Scripted</source>
            <translation>脚本模型</translation>
        </message>
        <message>
            <source>Scripted model</source>
            <translation>脚本模型</translation>
        </message>
        <message>
            <source>Scrubber</source>
            <translation>进度条</translation>
        </message>
        <message>
            <source>SearXNG</source>
            <translation>SearXNG</translation>
        </message>
        <message>
            <source>Search</source>
            <translation>搜索</translation>
        </message>
        <message>
            <source>Search by</source>
            <translation>检索方式</translation>
        </message>
        <message>
            <source>Search for</source>
            <translation>检索内容</translation>
        </message>
        <message>
            <source>Search ids</source>
            <translation>搜索 ID</translation>
        </message>
        <message>
            <source>Search memories</source>
            <translation>搜索记忆</translation>
        </message>
        <message>
            <source>Search names and stored values</source>
            <translation>搜索名称和已存储的值</translation>
        </message>
        <message>
            <source>Search nodes</source>
            <translation>搜索节点</translation>
        </message>
        <message>
            <source>Search threads</source>
            <translation>搜索会话</translation>
        </message>
        <message>
            <source>Search threads…</source>
            <translation>搜索会话…</translation>
        </message>
        <message>
            <source>Searches a folder of text, Markdown, CSV and PDF files, and names its sources.</source>
            <translation>搜索一个文件夹中的文本、Markdown、CSV 和 PDF 文件，并注明来源。</translation>
        </message>
        <message>
            <source>Searches through Tavily, Brave or your own SearXNG.</source>
            <translation>通过 Tavily、Brave 或你自己的 SearXNG 搜索。</translation>
        </message>
        <message>
            <source>Seconds per word</source>
            <translation>每个词的秒数</translation>
        </message>
        <message>
            <source>Seed</source>
            <translation>随机种子</translation>
        </message>
        <message>
            <source>Select a node and press F9, click beside a line of code, or add a condition.</source>
            <translation>选择节点后按 F9、单击代码行旁边，或添加条件。</translation>
        </message>
        <message>
            <source>Select a node or an edge to edit it</source>
            <translation>选择节点或边即可编辑</translation>
        </message>
        <message>
            <source>Select a node or an edge to see it</source>
            <translation>选择节点或边以查看</translation>
        </message>
        <message>
            <source>Select above</source>
            <translation>选择上方</translation>
        </message>
        <message>
            <source>Select all</source>
            <translation>全选</translation>
        </message>
        <message>
            <source>Select below</source>
            <translation>选择下方</translation>
        </message>
        <message>
            <source>Select several</source>
            <translation>选择多个</translation>
        </message>
        <message>
            <source>Select the next edge</source>
            <translation>选择下一条边</translation>
        </message>
        <message>
            <source>Select to the left</source>
            <translation>选择左侧</translation>
        </message>
        <message>
            <source>Select to the right</source>
            <translation>选择右侧</translation>
        </message>
        <message>
            <source>Select tools first</source>
            <translation>先筛选工具</translation>
        </message>
        <message>
            <source>Send</source>
            <translation>发送</translation>
        </message>
        <message>
            <source>Send edited</source>
            <translation>已编辑 Send</translation>
        </message>
        <message>
            <source>Send it as JSON</source>
            <translation>以 JSON 发送</translation>
        </message>
        <message>
            <source>Send it the conversation</source>
            <translation>把对话发送给它</translation>
        </message>
        <message>
            <source>Send only the latest turns that fit, by an estimate. 0 sends them all.</source>
            <translation>按估算只发送放得下的最近几轮。0 表示全部发送。</translation>
        </message>
        <message>
            <source>Send {n} to {node}</source>
            <translation>发往 {node} 的 Send {n}</translation>
        </message>
        <message>
            <source>Send “{key}” to “{name}”</source>
            <translation>将“{key}”发送给“{name}”</translation>
        </message>
        <message>
            <source>Sent</source>
            <translation>发送</translation>
        </message>
        <message>
            <source>Sent as the user's message, after the conversation. It is not saved in the state.</source>
            <translation>作为用户消息接在对话之后发送，不会存入状态。</translation>
        </message>
        <message>
            <source>Set</source>
            <translation>设置</translation>
        </message>
        <message>
            <source>Set it in an earlier node, or choose another key.</source>
            <translation>请在更早的节点中设置它，或选择其他键。</translation>
        </message>
        <message>
            <source>Set it in the environment, or add the line {key}=… to {file}.</source>
            <translation>请在环境变量中设置它，或在 {file} 中添加一行 {key}=…。</translation>
        </message>
        <message>
            <source>Set state</source>
            <translation>设置状态</translation>
        </message>
        <message>
            <source>Set the variable that it asks for in .env.</source>
            <translation>请在 .env 中设置它所需的变量。</translation>
        </message>
        <message>
            <source>Set what langgraph.json sets: {names}.</source>
            <translation>请设置 langgraph.json 中设置的内容：{names}。</translation>
        </message>
        <message>
            <source>Sets keys and jumps to another node, here or in the parent graph.</source>
            <translation>设置键并跳转到本图或父图中的另一个节点。</translation>
        </message>
        <message>
            <source>Sets keys to text, numbers or expressions.</source>
            <translation>把键设为文本、数字或表达式。</translation>
        </message>
        <message>
            <source>Setting {name}</source>
            <translation>设置项 {name}</translation>
        </message>
        <message>
            <source>Settings</source>
            <translation>设置</translation>
        </message>
        <message>
            <source>Shared code</source>
            <translation>共享代码</translation>
        </message>
        <message>
            <source>Shell</source>
            <translation>Shell</translation>
        </message>
        <message>
            <source>Show</source>
            <translation>显示</translation>
        </message>
        <message>
            <source>Show earlier ({n})</source>
            <translation>显示更早的（{n}）</translation>
        </message>
        <message>
            <source>Show it formatted</source>
            <translation>显示排版后的内容</translation>
        </message>
        <message>
            <source>Show more ({n})</source>
            <translation>显示更多（{n}）</translation>
        </message>
        <message>
            <source>Show only a part</source>
            <translation>只显示一部分</translation>
        </message>
        <message>
            <source>Show the difference</source>
            <translation>显示差异</translation>
        </message>
        <message>
            <source>Show the folder</source>
            <translation>打开所在文件夹</translation>
        </message>
        <message>
            <source>Show the helpers</source>
            <translation>显示辅助代码</translation>
        </message>
        <message>
            <source>Show the line</source>
            <translation>显示该行</translation>
        </message>
        <message>
            <source>Show the node</source>
            <translation>显示该节点</translation>
        </message>
        <message>
            <source>Show the output of</source>
            <translation>显示输出来源</translation>
        </message>
        <message>
            <source>Show the raw text</source>
            <translation>显示原始文本</translation>
        </message>
        <message>
            <source>Show the steps of middleware</source>
            <translation>显示中间件的步骤</translation>
        </message>
        <message>
            <source>Side panels</source>
            <translation>侧边面板</translation>
        </message>
        <message>
            <source>Since that step, something else has written memories ({count}). Reruns see those as they are now.</source>
            <translation>自该步骤以来，其他来源写入了记忆（{count} 条）。重跑看到的是它们现在的内容。</translation>
        </message>
        <message>
            <source>Skills</source>
            <translation>技能</translation>
        </message>
        <message>
            <source>Something else added to a thread, or deleted it, while it was running.</source>
            <translation>会话运行期间，有其他操作向它添加了内容或删除了它。</translation>
        </message>
        <message>
            <source>Something went wrong inside the editor: {error}</source>
            <translation>编辑器内部出错：{error}</translation>
        </message>
        <message>
            <source>Source</source>
            <translation>源代码</translation>
        </message>
        <message>
            <source>Space evenly across</source>
            <translation>水平均匀分布</translation>
        </message>
        <message>
            <source>Space evenly down</source>
            <translation>垂直均匀分布</translation>
        </message>
        <message>
            <source>Splits a text, works on every piece in parallel, and combines the results.</source>
            <translation>拆分文本，并行处理每一段，再合并结果。</translation>
        </message>
        <message>
            <source>Stack</source>
            <translation>调用栈</translation>
        </message>
        <message>
            <source>Start at “{first}”</source>
            <translation>从“{first}”开始</translation>
        </message>
        <message>
            <source>Start it again</source>
            <translation>重新开始</translation>
        </message>
        <message>
            <source>Start it anew</source>
            <translation>从头运行它</translation>
        </message>
        <message>
            <source>Start the node again?</source>
            <translation>要重新开始该节点吗？</translation>
        </message>
        <message>
            <source>Starting…</source>
            <translation>正在启动…</translation>
        </message>
        <message>
            <source>State</source>
            <translation>状态</translation>
        </message>
        <message>
            <source>State class</source>
            <translation>状态类</translation>
        </message>
        <message>
            <source>State keys</source>
            <translation>状态键</translation>
        </message>
        <message>
            <source>Stay on this thread and keep its state</source>
            <translation>留在此会话并保留其状态</translation>
        </message>
        <message>
            <source>Stays recorded in a replay</source>
            <translation>重放时仍使用录制</translation>
        </message>
        <message>
            <source>Step</source>
            <translation>单步</translation>
        </message>
        <message>
            <source>Step back</source>
            <translation>后退一步</translation>
        </message>
        <message>
            <source>Step into</source>
            <translation>步入</translation>
        </message>
        <message>
            <source>Step into the node’s code</source>
            <translation>步入节点代码</translation>
        </message>
        <message>
            <source>Step into {node}</source>
            <translation>步入 {node}</translation>
        </message>
        <message>
            <source>Step limit</source>
            <translation>步数上限</translation>
        </message>
        <message>
            <source>Step out</source>
            <translation>步出</translation>
        </message>
        <message>
            <source>Step through</source>
            <translation>单步运行</translation>
        </message>
        <message>
            <source>Step {node}</source>
            <translation>单步执行 {node}</translation>
        </message>
        <message>
            <source>Step {n}</source>
            <translation>第 {n} 步</translation>
        </message>
        <message>
            <source>Step {n} in {graph}</source>
            <translation>{graph} 的第 {n} 步</translation>
        </message>
        <message>
            <source>Steps that only this one has</source>
            <translation>仅此分支才有的步骤</translation>
        </message>
        <message>
            <source>Stop</source>
            <translation>停止</translation>
        </message>
        <message>
            <source>Stop at</source>
            <translation>停止序列</translation>
        </message>
        <message>
            <source>Stop it</source>
            <translation>停止</translation>
        </message>
        <message>
            <source>Stop the command</source>
            <translation>停止命令</translation>
        </message>
        <message>
            <source>Stop the run</source>
            <translation>停止运行</translation>
        </message>
        <message>
            <source>Stopped</source>
            <translation>已停止</translation>
        </message>
        <message>
            <source>Stopped to keep to the budget, after {calls} model calls and {tokens} tokens.</source>
            <translation>为了不超出预算，已在 {calls} 次模型调用、{tokens} 个 token 后停止。</translation>
        </message>
        <message>
            <source>Stopped.</source>
            <translation>已停止。</translation>
        </message>
        <message>
            <source>Stopped. The finished steps are saved.</source>
            <translation>已停止。已完成的步骤均已保存。</translation>
        </message>
        <message>
            <source>Stopped: the budget cannot count {model}, whose tokens or price are not known.</source>
            <translation>已停止：{model} 的 token 数或价格未知，无法计入预算。</translation>
        </message>
        <message>
            <source>Structured output</source>
            <translation>结构化输出</translation>
        </message>
        <message>
            <source>Structured output by</source>
            <translation>结构化输出方式</translation>
        </message>
        <message>
            <source>Structured output failed. {fault}</source>
            <translation>结构化输出失败。{fault}</translation>
        </message>
        <message>
            <source>Structured output works.</source>
            <translation>结构化输出正常。</translation>
        </message>
        <message>
            <source>Sub-agent</source>
            <translation>子智能体</translation>
        </message>
        <message>
            <source>Sub-agents</source>
            <translation>子智能体</translation>
        </message>
        <message>
            <source>Subgraph</source>
            <translation>子图</translation>
        </message>
        <message>
            <source>Summarise at (tokens)</source>
            <translation>摘要阈值（token）</translation>
        </message>
        <message>
            <source>Summarise history</source>
            <translation>摘要历史</translation>
        </message>
        <message>
            <source>Summarise the conversation</source>
            <translation>为对话生成摘要</translation>
        </message>
        <message>
            <source>Summarize</source>
            <translation>摘要</translation>
        </message>
        <message>
            <source>Summary, translation and keywords</source>
            <translation>摘要、翻译和关键词</translation>
        </message>
        <message>
            <source>Supervisor and workers</source>
            <translation>主管与团队</translation>
        </message>
        <message>
            <source>Support agent</source>
            <translation>客服智能体</translation>
        </message>
        <message>
            <source>Swap the two routes</source>
            <translation>交换两条路由</translation>
        </message>
        <message>
            <source>Switch to a real model…</source>
            <translation>切换到真实模型…</translation>
        </message>
        <message>
            <source>Switch to another graph</source>
            <translation>切换到另一个图</translation>
        </message>
        <message>
            <source>System</source>
            <translation>系统</translation>
        </message>
        <message>
            <source>System language</source>
            <translation>跟随系统语言</translation>
        </message>
        <message>
            <source>System prompt</source>
            <translation>系统提示词</translation>
        </message>
        <message>
            <source>System theme</source>
            <translation>跟随系统主题</translation>
        </message>
        <message>
            <source>THE SAME: {keys}</source>
            <translation>相同：{keys}</translation>
        </message>
        <message>
            <source>THE STATES ARE EQUAL</source>
            <translation>两个状态相同</translation>
        </message>
        <message>
            <source>Take back</source>
            <translation>取回</translation>
        </message>
        <message>
            <source>Take it always</source>
            <translation>改为总是经过</translation>
        </message>
        <message>
            <source>Take it only on a condition…</source>
            <translation>改为按条件经过…</translation>
        </message>
        <message>
            <source>Take it when the node jumps there</source>
            <translation>改为节点跳转时经过</translation>
        </message>
        <message>
            <source>Take the documents along</source>
            <translation>包含文档</translation>
        </message>
        <message>
            <source>Take when</source>
            <translation>经过条件</translation>
        </message>
        <message>
            <source>Taken from the cache.</source>
            <translation>取自缓存。</translation>
        </message>
        <message>
            <source>Taken on a condition</source>
            <translation>满足条件时经过</translation>
        </message>
        <message>
            <source>Taken once for each item</source>
            <translation>每一项经过一次</translation>
        </message>
        <message>
            <source>Taken when the node jumps there</source>
            <translation>节点跳转到那里时经过</translation>
        </message>
        <message>
            <source>Takes the first route whose rule holds, or else the one that has no rule.</source>
            <translation>走第一条规则成立的路由，否则走没有规则的那条。</translation>
        </message>
        <message>
            <source>Takes the path</source>
            <translation>经过路径</translation>
        </message>
        <message>
            <source>Talk to the graph. Each message runs it once, on the same thread.</source>
            <translation>与图对话。每条消息都在同一会话上运行一次。</translation>
        </message>
        <message>
            <source>Target</source>
            <translation>目标</translation>
        </message>
        <message>
            <source>Tavily</source>
            <translation>Tavily</translation>
        </message>
        <message>
            <source>TavilySearch(max_results=3)</source>
            <translation>TavilySearch(max_results=3)</translation>
        </message>
        <message>
            <source>Te&amp;st</source>
            <translation>测试(&amp;S)</translation>
        </message>
        <message>
            <source>Tell the model when a tool fails</source>
            <translation>工具失败时告知模型</translation>
        </message>
        <message>
            <source>Tells the date and time, in any time zone.</source>
            <translation>给出任意时区的日期和时间。</translation>
        </message>
        <message>
            <source>Tells the model when to use the tool.</source>
            <translation>告诉模型何时使用此工具。</translation>
        </message>
        <message>
            <source>Temperature</source>
            <translation>温度</translation>
        </message>
        <message>
            <source>Test the connection</source>
            <translation>测试连接</translation>
        </message>
        <message>
            <source>Text</source>
            <translation>文本</translation>
        </message>
        <message>
            <source>Text is searched whatever its case. A list is compared by its length.</source>
            <translation>文本搜索不区分大小写。列表按长度比较。</translation>
        </message>
        <message>
            <source>Text to judge</source>
            <translation>待判断的文本</translation>
        </message>
        <message>
            <source>Texts that end a reply, one on each line. \n stands for a line break.</source>
            <translation>用于结束回复的文本，每行一个。\n 表示换行。</translation>
        </message>
        <message>
            <source>That answer does not fit</source>
            <translation>该回答不符合要求</translation>
        </message>
        <message>
            <source>That change would also remove a router.</source>
            <translation>该更改还会删除一个路由器。</translation>
        </message>
        <message>
            <source>That edge is already there.</source>
            <translation>这条边已存在。</translation>
        </message>
        <message>
            <source>That is a list, so name an item: {path}.</source>
            <translation>这是列表，请指定其中一项：{path}。</translation>
        </message>
        <message>
            <source>That is not JSON, from line {line}. Check its quotes, commas and brackets.</source>
            <translation>从第 {line} 行起不是有效的 JSON。请检查引号、逗号和括号。</translation>
        </message>
        <message>
            <source>That is not Python: {cause}.</source>
            <translation>这不是有效的 Python：{cause}。</translation>
        </message>
        <message>
            <source>That is not a Python expression: {error}.</source>
            <translation>这不是 Python 表达式：{error}。</translation>
        </message>
        <message>
            <source>That key is taken in this namespace.</source>
            <translation>此命名空间中已有该键。</translation>
        </message>
        <message>
            <source>That line is gone.</source>
            <translation>该行已不存在。</translation>
        </message>
        <message>
            <source>That name is spelled where it cannot be patched.</source>
            <translation>该名称写在无法修补的位置。</translation>
        </message>
        <message>
            <source>That namespace cannot be used. {error}</source>
            <translation>该命名空间无法使用。{error}</translation>
        </message>
        <message>
            <source>That needs the graph’s code, which is not open here.</source>
            <translation>这需要图的代码，而这里没有打开代码。</translation>
        </message>
        <message>
            <source>That part is no longer in the graph.</source>
            <translation>该部分已不在图中。</translation>
        </message>
        <message>
            <source>That would also change other parts of the graph. Make the change in the code:</source>
            <translation>这样做还会改变图的其他部分。请在代码中修改：</translation>
        </message>
        <message>
            <source>That would break the program.</source>
            <translation>这会破坏程序。</translation>
        </message>
        <message>
            <source>The .env file names {host}, so put {key} there too.</source>
            <translation>.env 文件指定了 {host}，因此请把 {key} 也放在其中。</translation>
        </message>
        <message>
            <source>The API key holds characters that no key has. Paste it again.</source>
            <translation>API 密钥含有密钥中不会出现的字符。请重新粘贴。</translation>
        </message>
        <message>
            <source>The JSON names no server. Each needs a command or a url, under mcpServers.</source>
            <translation>JSON 中没有任何服务器。每个服务器都需在 mcpServers 下给出 command 或 url。</translation>
        </message>
        <message>
            <source>The address in “{name}” holds a key or a password, which would be saved and exported. Put it in .env, and name its variable in a header or the query.</source>
            <translation>“{name}”中的地址含有密钥或密码，它会被保存和导出。请将它放入 .env，并在请求头或查询参数中写其变量名。</translation>
        </message>
        <message>
            <source>The address in “{name}” must start with http:// or https:// and a host.</source>
            <translation>“{name}”中的地址必须以 http:// 或 https:// 加主机名开头。</translation>
        </message>
        <message>
            <source>The address of “{name}” needs “{parameter}”, so that cannot be optional.</source>
            <translation>“{name}”的地址需要“{parameter}”，因此它不能设为可选。</translation>
        </message>
        <message>
            <source>The agent has no files at this step.</source>
            <translation>智能体在这一步没有文件。</translation>
        </message>
        <message>
            <source>The agent has no todos at this step.</source>
            <translation>智能体在这一步没有待办事项。</translation>
        </message>
        <message>
            <source>The agent has that already.</source>
            <translation>智能体已经有它了。</translation>
        </message>
        <message>
            <source>The agent wants to call</source>
            <translation>智能体想要调用</translation>
        </message>
        <message>
            <source>The agent's model</source>
            <translation>智能体的模型</translation>
        </message>
        <message>
            <source>The agent's tools</source>
            <translation>智能体的工具</translation>
        </message>
        <message>
            <source>The arguments of reply {number} of the model “{name}” are not a JSON object. Write them like {"city": "Oslo"}.</source>
            <translation>模型“{name}”的第 {number} 条回复的参数不是 JSON 对象。请写成 {"city": "Oslo"} 这样的形式。</translation>
        </message>
        <message>
            <source>The body of “{name}” is not JSON, from line {line}. Check its quotes, commas and brackets.</source>
            <translation>“{name}”的请求体从第 {line} 行起不是有效的 JSON。请检查引号、逗号和括号。</translation>
        </message>
        <message>
            <source>The call cannot be changed to “{name}”, only to: {tools}.</source>
            <translation>该调用不能改为“{name}”，只能改为：{tools}。</translation>
        </message>
        <message>
            <source>The call that makes this model was not found, so set its options in the code.</source>
            <translation>未找到创建此模型的调用，请在代码中设置其选项。</translation>
        </message>
        <message>
            <source>The case “{case}” holds a key or a password, which does not belong in {file}. Write {place} for it, and give its value in .env, the context or the config. Nothing was saved.</source>
            <translation>用例“{case}”含有密钥或密码，不应写入 {file}。请用 {place} 代替它，并在 .env、上下文或配置中给出它的值。未保存任何内容。</translation>
        </message>
        <message>
            <source>The choices, with commas between them.</source>
            <translation>可选值，用逗号分隔。</translation>
        </message>
        <message>
            <source>The clipboard holds nothing that can be pasted here.</source>
            <translation>剪贴板中没有可粘贴到这里的内容。</translation>
        </message>
        <message>
            <source>The code cannot be formatted in the temporary folder: {cause}.</source>
            <translation>无法在临时文件夹中格式化代码：{cause}。</translation>
        </message>
        <message>
            <source>The code does not spell out all of them. Run or load the graph to see the rest.</source>
            <translation>代码没有写明全部内容。运行或加载该图即可看到其余部分。</translation>
        </message>
        <message>
            <source>The code does not spell out this model's name, so it cannot be changed.</source>
            <translation>代码没有直接写出此模型的名称，因此无法更改。</translation>
        </message>
        <message>
            <source>The code fills in {names}.</source>
            <translation>代码会填入 {names}。</translation>
        </message>
        <message>
            <source>The code in {part} defines no function. End it with a `def`.</source>
            <translation>{part}中的代码没有定义函数。请以一个 `def` 结尾。</translation>
        </message>
        <message>
            <source>The code is brought up to date once this is put right: {problem}</source>
            <translation>修正以下问题后代码才会更新：{problem}</translation>
        </message>
        <message>
            <source>The code is too involved to follow. Make the change there.</source>
            <translation>代码过于复杂，无法跟踪。请在那里更改。</translation>
        </message>
        <message>
            <source>The code jumps to “{node}”. Change it there first.</source>
            <translation>代码会跳转到“{node}”。请先在那里更改。</translation>
        </message>
        <message>
            <source>The code must end with a function of the state, or with its name.</source>
            <translation>代码必须以一个接收状态的函数或其名称结尾。</translation>
        </message>
        <message>
            <source>The code no longer has this line: {code}</source>
            <translation>代码中已没有此行：{code}</translation>
        </message>
        <message>
            <source>The command cannot be started in {folder}: {cause}.</source>
            <translation>无法在 {folder} 中启动命令：{cause}。</translation>
        </message>
        <message>
            <source>The command is still running</source>
            <translation>命令仍在运行</translation>
        </message>
        <message>
            <source>The command of “{name}” has a quote that is not closed. Close it.</source>
            <translation>“{name}”的命令中有未闭合的引号。请将其闭合。</translation>
        </message>
        <message>
            <source>The command of “{name}” holds a key or a password, which would be saved and exported. Put it in .env, and pass its variable on.</source>
            <translation>“{name}”的命令含有密钥或密码，它会被保存和导出。请将它放入 .env，并传递其变量。</translation>
        </message>
        <message>
            <source>The command that opens a file at a line. It is used for all projects.</source>
            <translation>用于打开文件并定位到某行的命令。适用于所有项目。</translation>
        </message>
        <message>
            <source>The condition {condition} failed: {error}</source>
            <translation>条件 {condition} 出错：{error}</translation>
        </message>
        <message>
            <source>The config value “{taken}” is set by the debugger. Leave it out.</source>
            <translation>配置值“{taken}”由调试器设置。请将它去掉。</translation>
        </message>
        <message>
            <source>The connection to {server} was lost.</source>
            <translation>与 {server} 的连接已断开。</translation>
        </message>
        <message>
            <source>The context has no “{name}”.</source>
            <translation>上下文中没有“{name}”。</translation>
        </message>
        <message>
            <source>The context value “{name}” could not be made. {error}</source>
            <translation>无法创建上下文值“{name}”。{error}</translation>
        </message>
        <message>
            <source>The copies of “{name}”</source>
            <translation>“{name}”的各个副本</translation>
        </message>
        <message>
            <source>The copy left out keys. Replace these: {names}</source>
            <translation>复制时略去了密钥。请替换这些内容：{names}</translation>
        </message>
        <message>
            <source>The cycle through {names} has no way out. Make one of its edges a router's route, with another that leaves it.</source>
            <translation>经过{names}的环没有出口。请将其中一条边改为路由器的路由，并添加另一条离开循环的路由。</translation>
        </message>
        <message>
            <source>The debugger cannot be loaded in {python}, which has LangGraph {found}.</source>
            <translation>调试器无法在 {python} 中加载，其 LangGraph 版本为 {found}。</translation>
        </message>
        <message>
            <source>The default of “{key}” is never used: {reason}. Set it in a first node.</source>
            <translation>“{key}”的默认值永远不会被使用：{reason}。请在第一个节点中设置它。</translation>
        </message>
        <message>
            <source>The disk is full or failing. Free some space and resume; saved steps are intact.</source>
            <translation>磁盘已满或出现故障。请释放一些空间后继续；已保存的步骤完好无损。</translation>
        </message>
        <message>
            <source>The edge from “{source}” to “{target}” names “{name}”, which is not a node. Correct the name, or remove the edge.</source>
            <translation>从“{source}”到“{target}”的边提到了“{name}”，但它不是节点。请更正名称，或删除这条边。</translation>
        </message>
        <message>
            <source>The edit is in one of several calls of “{node}” that ran at once on the same input, which a case cannot tell apart.</source>
            <translation>该编辑位于“{node}”以相同输入同时进行的多个调用之一，用例无法区分它们。</translation>
        </message>
        <message>
            <source>The editor’s own</source>
            <translation>编辑器自带的</translation>
        </message>
        <message>
            <source>The entry is a {type}, not a graph. Name a compiled graph, a StateGraph, a chain, or a function that returns one.</source>
            <translation>入口是 {type}，而不是图。请指定已编译的图、StateGraph、链，或返回其中之一的函数。</translation>
        </message>
        <message>
            <source>The environment variable that holds the key. Leave empty if the server needs none.</source>
            <translation>保存密钥的环境变量。服务器不需要密钥时请留空。</translation>
        </message>
        <message>
            <source>The example cannot be copied to {folder}: {error}.</source>
            <translation>无法将示例复制到 {folder}：{error}。</translation>
        </message>
        <message>
            <source>The example has more than {most} fields. Keep those that you need.</source>
            <translation>示例的字段超过 {most} 个。请只保留需要的字段。</translation>
        </message>
        <message>
            <source>The example is nested more than {most} deep.</source>
            <translation>示例的嵌套超过 {most} 层。</translation>
        </message>
        <message>
            <source>The example is over 1 MB. Paste a part of it.</source>
            <translation>示例超过 1 MB。请只粘贴一部分。</translation>
        </message>
        <message>
            <source>The expression is inside one long call that Python cannot interrupt. Wait for it, or stop the run. Finished steps are saved.</source>
            <translation>表达式正在执行一个 Python 无法中断的耗时调用。请等待，或停止运行。已完成的步骤已保存。</translation>
        </message>
        <message>
            <source>The extra body of “{name}” holds a key, which would be saved and exported. Put it in .env, and name its variable in a header.</source>
            <translation>“{name}”的附加请求体含有密钥，它会被保存和导出。请把它放入 .env，并在请求头中写出其变量名。</translation>
        </message>
        <message>
            <source>The extra body of “{name}” is not a JSON object. Write it like {"top_k": 40}.</source>
            <translation>“{name}”的附加请求体不是 JSON 对象。请写成 {"top_k": 40} 这样的形式。</translation>
        </message>
        <message>
            <source>The factory takes a ServerRuntime, which needs a newer langgraph-sdk.</source>
            <translation>工厂函数接受 ServerRuntime，而这需要更新的 langgraph-sdk。</translation>
        </message>
        <message>
            <source>The file already uses “{name}”.</source>
            <translation>该文件已经使用了“{name}”。</translation>
        </message>
        <message>
            <source>The file has changed since these edits were made</source>
            <translation>做出这些编辑之后，文件已发生变化</translation>
        </message>
        <message>
            <source>The first {n} are the same</source>
            <translation>前 {n} 项相同</translation>
        </message>
        <message>
            <source>The folder {folder} was renamed or deleted.</source>
            <translation>文件夹 {folder} 已被重命名或删除。</translation>
        </message>
        <message>
            <source>The folder {folder} was renamed or deleted. Save the project in another one.</source>
            <translation>文件夹 {folder} 已被重命名或删除。请把项目保存到另一个文件夹。</translation>
        </message>
        <message>
            <source>The fork’s event loop is blocked, so it stops only when that goes on.</source>
            <translation>分叉的事件循环被阻塞，要等它恢复后才能停止。</translation>
        </message>
        <message>
            <source>The form would lose a part of this input.</source>
            <translation>表单会丢失此输入的部分内容。</translation>
        </message>
        <message>
            <source>The function chooses “{key}”, and cannot be changed from here.</source>
            <translation>该函数会选择“{key}”，无法从这里更改。</translation>
        </message>
        <message>
            <source>The function of {part} is given the state. Add a parameter.</source>
            <translation>{part}的函数会收到状态。请添加一个参数。</translation>
        </message>
        <message>
            <source>The function returned a {type}. Return True or False, or give it a threshold for a score.</source>
            <translation>函数返回了 {type}。请返回 True 或 False，或为分数设置及格线。</translation>
        </message>
        <message>
            <source>The function returned {result}. Return a score from 0 to 1.</source>
            <translation>函数返回了 {result}。请返回 0 到 1 的分数。</translation>
        </message>
        <message>
            <source>The function works out where it goes, and may choose “{key}”.</source>
            <translation>该函数的去向由计算得出，可能会选择“{key}”。</translation>
        </message>
        <message>
            <source>The graph has changed since this run</source>
            <translation>此次运行之后图已更改</translation>
        </message>
        <message>
            <source>The graph has changed since this run.</source>
            <translation>此次运行之后图已被更改。</translation>
        </message>
        <message>
            <source>The graph has changed since this run: the subgraph here has no “{gone}” now. Fork before “{node}” to run it again on the new code.</source>
            <translation>此次运行之后图已被更改：这里的子图现在没有“{gone}”。请在“{node}”之前分叉，以便用新代码重新运行它。</translation>
        </message>
        <message>
            <source>The graph has changed, and this run no longer fits it. Search a new run.</source>
            <translation>图已更改，此次运行不再与之匹配。请对新的运行进行查找。</translation>
        </message>
        <message>
            <source>The graph has its own store, so store.index and store.ttl do not apply.</source>
            <translation>图有自己的存储，因此 store.index 和 store.ttl 不适用。</translation>
        </message>
        <message>
            <source>The graph has no nodes yet.</source>
            <translation>图中还没有节点。</translation>
        </message>
        <message>
            <source>The graph needs a context value for: {missing}.</source>
            <translation>图需要以下上下文值：{missing}。</translation>
        </message>
        <message>
            <source>The graph takes no input “{key}”.</source>
            <translation>图不接受输入“{key}”。</translation>
        </message>
        <message>
            <source>The graph that ran lacks {what}. Check the entry and its arguments.</source>
            <translation>实际运行的图缺少 {what}。请检查入口及其参数。</translation>
        </message>
        <message>
            <source>The graph “{graph}” has no input called “{key}”.</source>
            <translation>图“{graph}”没有名为“{key}”的输入。</translation>
        </message>
        <message>
            <source>The graph “{graph}” has no output called “{key}”.</source>
            <translation>图“{graph}”没有名为“{key}”的输出。</translation>
        </message>
        <message>
            <source>The graph’s own {store}</source>
            <translation>图自己的 {store}</translation>
        </message>
        <message>
            <source>The graph’s store held a {type}, which cannot come back. Run it in a new thread.</source>
            <translation>图的存储中曾有一个 {type}，它无法恢复。请在新会话中运行。</translation>
        </message>
        <message>
            <source>The hub has no way to write {variable}.</source>
            <translation>Hub 无法表示 {variable}。</translation>
        </message>
        <message>
            <source>The hub has this text already.</source>
            <translation>Hub 上已有此文本。</translation>
        </message>
        <message>
            <source>The hub keeps a value for “{name}”, which a plain text would lose.</source>
            <translation>Hub 为“{name}”保存了一个值，转为纯文本会丢失它。</translation>
        </message>
        <message>
            <source>The hub keeps a {kind} there, and only a text or a chat prompt can be converted.</source>
            <translation>Hub 在该处保存的是 {kind}，而只有文本或对话提示词可以转换。</translation>
        </message>
        <message>
            <source>The hub refused: {cause}</source>
            <translation>Hub 拒绝了请求：{cause}</translation>
        </message>
        <message>
            <source>The input</source>
            <translation>输入</translation>
        </message>
        <message>
            <source>The input has no key “{key}”. The keys are: {keys}.</source>
            <translation>输入中没有键“{key}”。键有：{keys}。</translation>
        </message>
        <message>
            <source>The input keys are: {keys}.</source>
            <translation>输入键有：{keys}。</translation>
        </message>
        <message>
            <source>The input must be a JSON object with keys among: {keys}.</source>
            <translation>输入必须是 JSON 对象，其键取自：{keys}。</translation>
        </message>
        <message>
            <source>The input would overwrite an edit here. Edit the step after it.</source>
            <translation>该输入会覆盖此处的编辑。请编辑其后的步骤。</translation>
        </message>
        <message>
            <source>The interpreter {python} cannot be started: {cause}.</source>
            <translation>无法启动解释器 {python}：{cause}。</translation>
        </message>
        <message>
            <source>The join {join} had heard from {arrived}, but there is no such join now.</source>
            <translation>汇合 {join} 已收到 {arrived} 的结果，但现在没有这个汇合了。</translation>
        </message>
        <message>
            <source>The judge adds up to {n} calls, within the same budget.</source>
            <translation>评判模型最多再调用 {n} 次，计入同一预算。</translation>
        </message>
        <message>
            <source>The judge gave no score from 0 to 10, but said: {said}</source>
            <translation>评判模型没有给出 0 到 10 的分数，而是说：{said}</translation>
        </message>
        <message>
            <source>The judge said neither PASS nor FAIL, but: {said}</source>
            <translation>评判模型既没有回答 PASS 也没有回答 FAIL，而是：{said}</translation>
        </message>
        <message>
            <source>The key comes from the environment.</source>
            <translation>密钥来自环境变量。</translation>
        </message>
        <message>
            <source>The key is kept in the project’s .env file, which git ignores.</source>
            <translation>密钥保存在项目的 .env 文件中，git 会忽略该文件。</translation>
        </message>
        <message>
            <source>The key is kept in the system’s keyring.</source>
            <translation>密钥保存在系统密钥环中。</translation>
        </message>
        <message>
            <source>The key {key} for {host} is not set.</source>
            <translation>{host} 的密钥 {key} 未设置。</translation>
        </message>
        <message>
            <source>The key {key} is not set.</source>
            <translation>密钥 {key} 未设置。</translation>
        </message>
        <message>
            <source>The keys are: {keys}.</source>
            <translation>键有：{keys}。</translation>
        </message>
        <message>
            <source>The kind of “{name}” failed with {type}: {error}. Tell the maker of its package, or choose another kind.</source>
            <translation>“{name}”的种类出错，{type}：{error}。请告知其包的作者，或选择另一种类。</translation>
        </message>
        <message>
            <source>The kind “{kind}” of {part} is not installed. Install the package that has it, or choose another kind.</source>
            <translation>{part}的种类“{kind}”未安装。请安装包含它的包，或选择另一种类。</translation>
        </message>
        <message>
            <source>The kinds of “{package}” could not be loaded: {error}.</source>
            <translation>无法加载“{package}”的种类：{error}。</translation>
        </message>
        <message>
            <source>The last top-level function is the node.</source>
            <translation>最后一个顶层函数就是该节点。</translation>
        </message>
        <message>
            <source>The latest are: {threads}.</source>
            <translation>最近的有：{threads}。</translation>
        </message>
        <message>
            <source>The latest are: {versions}.</source>
            <translation>最近的有：{versions}。</translation>
        </message>
        <message>
            <source>The least is {number}.</source>
            <translation>最小值为 {number}。</translation>
        </message>
        <message>
            <source>The library decides this part. To change an agent, edit its node or the code that makes it.</source>
            <translation>这一部分由库决定。要修改智能体，请编辑它的节点或创建它的代码。</translation>
        </message>
        <message>
            <source>The library's default</source>
            <translation>库的默认值</translation>
        </message>
        <message>
            <source>The limit is reached</source>
            <translation>达到上限</translation>
        </message>
        <message>
            <source>The list goes to</source>
            <translation>清单写入</translation>
        </message>
        <message>
            <source>The list has no such item.</source>
            <translation>列表中没有这一项。</translation>
        </message>
        <message>
            <source>The list is empty</source>
            <translation>列表为空</translation>
        </message>
        <message>
            <source>The list of messages to send.</source>
            <translation>要发送的消息列表。</translation>
        </message>
        <message>
            <source>The list under “Model” now has the server’s own models.</source>
            <translation>“模型”下的列表现在是服务器自己的模型。</translation>
        </message>
        <message>
            <source>The map after “{name}” needs a node to run for each item. Draw to one.</source>
            <translation>“{name}”之后的遍历需要一个为每一项运行的节点。请连到一个节点。</translation>
        </message>
        <message>
            <source>The map after “{name}” runs at most {limit} at once, because the limit of the map after “{other}” covers it too. Give both that limit, or put each in a subgraph of its own.</source>
            <translation>“{name}”之后的映射最多同时运行 {limit} 个，因为“{other}”之后的映射的上限也对它生效。请为两者设置该上限，或把它们分别放入各自的子图。</translation>
        </message>
        <message>
            <source>The memory “{key}” holds a {type}, which cannot come back. Delete that memory.</source>
            <translation>记忆“{key}”含有一个无法恢复的 {type}。请删除该记忆。</translation>
        </message>
        <message>
            <source>The middleware of the tool “{name}” cannot see state.</source>
            <translation>工具“{name}”的中间件看不到状态。</translation>
        </message>
        <message>
            <source>The middleware of “{name}” names “{tool}”, which is not one of its tools.</source>
            <translation>“{name}”的中间件提到了“{tool}”，但它不是该节点的工具。</translation>
        </message>
        <message>
            <source>The model asked for {call}</source>
            <translation>模型原本请求的是 {call}</translation>
        </message>
        <message>
            <source>The model did not answer in the form that was asked for.</source>
            <translation>模型没有按要求的格式作答。</translation>
        </message>
        <message>
            <source>The model did not call the tool that it was given.</source>
            <translation>模型没有调用提供给它的工具。</translation>
        </message>
        <message>
            <source>The model gets no note with an approval. Clear it to approve.</source>
            <translation>批准时模型不会收到备注。请清空备注后再批准。</translation>
        </message>
        <message>
            <source>The model must not choose the host of “{name}”. Write it out, then /.</source>
            <translation>不能让模型决定“{name}”的主机。请写出主机名，后跟 /。</translation>
        </message>
        <message>
            <source>The model server at {server} cannot be reached. Check that it is running and the base URL is right.</source>
            <translation>无法连接位于 {server} 的模型服务器。请检查它是否在运行，以及基础 URL 是否正确。</translation>
        </message>
        <message>
            <source>The model server at {server} did not answer in time. Try again, or raise the model's timeout.</source>
            <translation>位于 {server} 的模型服务器未及时响应。请重试，或调高模型的超时时间。</translation>
        </message>
        <message>
            <source>The model server at {server} failed: {error}.</source>
            <translation>位于 {server} 的模型服务器出错：{error}。</translation>
        </message>
        <message>
            <source>The model's stream broke off before its reply was whole. If this server never sends a finish reason, turn live tokens off.</source>
            <translation>模型的流在回复完整之前中断了。如果该服务器从不发送结束原因，请关闭实时 token。</translation>
        </message>
        <message>
            <source>The module {name} is not installed. If it comes from the package {package}, install it with: uv pip install --python "{python}" {package}</source>
            <translation>模块 {name} 未安装。如果它来自包 {package}，安装命令：uv pip install --python "{python}" {package}</translation>
        </message>
        <message>
            <source>The module {name} is your own, in {folder}, but that folder is not on the import path. List it under "dependencies" in a langgraph.json, or add it to PYTHONPATH.</source>
            <translation>模块 {name} 是你自己的，位于 {folder}，但该文件夹不在导入路径中。请将它列入 langgraph.json 的 "dependencies"，或加入 PYTHONPATH。</translation>
        </message>
        <message>
            <source>The name “{name}” is taken.</source>
            <translation>名称“{name}”已被占用。</translation>
        </message>
        <message>
            <source>The name “{name}” is taken. Choose another.</source>
            <translation>名称“{name}”已被占用。请另选一个。</translation>
        </message>
        <message>
            <source>The names are: {names}.</source>
            <translation>可用的名称有：{names}。</translation>
        </message>
        <message>
            <source>The node did not come to this call this time.</source>
            <translation>节点这次没有运行到此调用。</translation>
        </message>
        <message>
            <source>The node fails if the agent has no answer by then.</source>
            <translation>智能体到此仍无答案，节点即失败。</translation>
        </message>
        <message>
            <source>The node runs on the state that it had, up to this call. The thread stays as it is.</source>
            <translation>节点在它当时的状态上运行，直到此次调用。会话保持不变。</translation>
        </message>
        <message>
            <source>The other items wait their turn. It also limits the graph's other parallel work.</source>
            <translation>其余项会排队等待。这也会限制图的其他并行工作。</translation>
        </message>
        <message>
            <source>The other version is kept in {folder}.</source>
            <translation>另一个版本保存在 {folder} 中。</translation>
        </message>
        <message>
            <source>The output is not in one key. Say which key is meant: {keys}.</source>
            <translation>输出不在单个键中。请指明是哪个键：{keys}。</translation>
        </message>
        <message>
            <source>The overlap of “{name}” can be at most {most}, which is half a passage.</source>
            <translation>“{name}”的重叠最多为 {most}，即段落长度的一半。</translation>
        </message>
        <message>
            <source>The package needs the name {taken}.py itself. Rename the project's.</source>
            <translation>该包自身需要使用名称 {taken}.py。请重命名项目中的那个。</translation>
        </message>
        <message>
            <source>The parameter “{parameter}” of “{name}” has no type that JSON has. Choose one.</source>
            <translation>“{name}”的参数“{parameter}”没有 JSON 支持的类型。请选择一个。</translation>
        </message>
        <message>
            <source>The path was {path}.</source>
            <translation>实际路径为 {path}。</translation>
        </message>
        <message>
            <source>The pattern in “{name}” must be a regular expression that matches some text.</source>
            <translation>“{name}”中的模式必须是能匹配到文本的正则表达式。</translation>
        </message>
        <message>
            <source>The person may</source>
            <translation>人工可以</translation>
        </message>
        <message>
            <source>The person may edit</source>
            <translation>允许人工修改</translation>
        </message>
        <message>
            <source>The pin “{name}” does not fit. {why}</source>
            <translation>固定项“{name}”不适用。{why}</translation>
        </message>
        <message>
            <source>The pin “{name}” names no node or tool.</source>
            <translation>固定项“{name}”未对应任何节点或工具。</translation>
        </message>
        <message>
            <source>The process exited with status {status}.</source>
            <translation>进程已退出，状态码为 {status}。</translation>
        </message>
        <message>
            <source>The process that ran this thread no longer has it. Open it on its code to run it.</source>
            <translation>运行过此会话的进程已不再持有它。要运行它，请基于其代码打开。</translation>
        </message>
        <message>
            <source>The process was ended by a signal: {name}.</source>
            <translation>进程被信号终止：{name}。</translation>
        </message>
        <message>
            <source>The program began a run of this thread with state that was not recorded, such as earlier turns or an update_state, so its inputs cannot repeat it. Fork the thread, or record a conversation from its start.</source>
            <translation>程序开始此会话的一次运行时带有未录制的状态，例如更早的轮次或 update_state，因此无法用其输入重现。请分叉该会话，或从头录制对话。</translation>
        </message>
        <message>
            <source>The program calls this function “{function}”. Keep that name.</source>
            <translation>程序将此函数称为“{function}”。请保留该名称。</translation>
        </message>
        <message>
            <source>The program calls {call} while it is being imported.</source>
            <translation>程序在被导入时调用了 {call}。</translation>
        </message>
        <message>
            <source>The program ended, or stopped recording. Finished steps are saved.</source>
            <translation>程序已结束或已停止记录。已完成的步骤已保存。</translation>
        </message>
        <message>
            <source>The program has ended.</source>
            <translation>程序已结束。</translation>
        </message>
        <message>
            <source>The program has no model at its top level. Give the judge a model = "…".</source>
            <translation>程序的顶层没有模型。请为评判设置 model = "…"。</translation>
        </message>
        <message>
            <source>The program has no tool “{name}”.</source>
            <translation>程序中没有工具“{name}”。</translation>
        </message>
        <message>
            <source>The program has not started a run yet.</source>
            <translation>程序尚未开始任何运行。</translation>
        </message>
        <message>
            <source>The program has run this thread again.</source>
            <translation>程序已再次运行此会话。</translation>
        </message>
        <message>
            <source>The program is at its exit, where its Python starts no thread. A fork there needs 3.12.3 or newer.</source>
            <translation>程序正在退出，此时其 Python 无法启动系统线程。在此分叉需要 3.12.3 或更高版本。</translation>
        </message>
        <message>
            <source>The program is kept alive at its exit.</source>
            <translation>程序在退出时被保持存活。</translation>
        </message>
        <message>
            <source>The program is kept alive, as {test} failed.</source>
            <translation>由于 {test} 失败，程序被保持存活。</translation>
        </message>
        <message>
            <source>The program is not loaded yet.</source>
            <translation>程序尚未加载。</translation>
        </message>
        <message>
            <source>The program is not running this run’s event loop now, so a fork cannot use it.</source>
            <translation>程序当前未执行此运行的事件循环，因此分叉无法使用它。</translation>
        </message>
        <message>
            <source>The program is running this thread.</source>
            <translation>程序正在运行此会话。</translation>
        </message>
        <message>
            <source>The program made this thread’s graph with {call}, whose arguments are not stored. Write them in place of the dots in the target, as in {example}.</source>
            <translation>程序用 {call} 创建了此会话的图，但其参数未保存。请用参数替换目标中的省略号，例如 {example}。</translation>
        </message>
        <message>
            <source>The program no longer has this thread.</source>
            <translation>程序已不再持有此会话。</translation>
        </message>
        <message>
            <source>The program runs a graph or calls input() while it is being imported.</source>
            <translation>程序在导入时运行了图，或调用了 input()。</translation>
        </message>
        <message>
            <source>The program’s own run is still paused.</source>
            <translation>程序自己的运行仍处于暂停状态。</translation>
        </message>
        <message>
            <source>The project has no graph called “{graph}”. Choose another for {part}.</source>
            <translation>项目中没有名为“{graph}”的图。请为{part}另选一个。</translation>
        </message>
        <message>
            <source>The project has no model called “{model}”, which {part} uses.</source>
            <translation>项目中没有名为“{model}”的模型，而{part}用到了它。</translation>
        </message>
        <message>
            <source>The project has no tool called “{tool}”, which {part} uses.</source>
            <translation>项目中没有名为“{tool}”的工具，而{part}用到了它。</translation>
        </message>
        <message>
            <source>The project has no tools yet.</source>
            <translation>项目中还没有工具。</translation>
        </message>
        <message>
            <source>The project is too large to save. Move data to files beside it.</source>
            <translation>项目过大，无法保存。请将数据移到它旁边的文件中。</translation>
        </message>
        <message>
            <source>The project was not saved. {error}</source>
            <translation>项目未保存。{error}</translation>
        </message>
        <message>
            <source>The project's environment has version {version}, and {part} needs {requirement}. Get it with pip install "{requirement}".</source>
            <translation>项目环境中的版本是 {version}，而 {part} 需要 {requirement}。请用 pip install "{requirement}" 安装。</translation>
        </message>
        <message>
            <source>The project's example_input is not valid JSON: {error}.</source>
            <translation>项目的 example_input 不是有效的 JSON：{error}。</translation>
        </message>
        <message>
            <source>The prompt cannot be converted exactly.</source>
            <translation>无法精确转换该提示词。</translation>
        </message>
        <message>
            <source>The prompt for the reruns</source>
            <translation>重跑使用的提示词</translation>
        </message>
        <message>
            <source>The prompt holds a secret, so it was not pushed.</source>
            <translation>提示词含有密钥，因此未推送。</translation>
        </message>
        <message>
            <source>The prompt is empty.</source>
            <translation>提示词为空。</translation>
        </message>
        <message>
            <source>The query is empty. Type what to search for.</source>
            <translation>查询为空。请输入要搜索的内容。</translation>
        </message>
        <message>
            <source>The recorded run ended in another way.</source>
            <translation>录制的运行以另一种方式结束。</translation>
        </message>
        <message>
            <source>The recording does not have it.</source>
            <translation>录制中没有它。</translation>
        </message>
        <message>
            <source>The recording has no answer to this question.</source>
            <translation>录制中没有这个问题的回答。</translation>
        </message>
        <message>
            <source>The repair for {name} must be one of: {choices}.</source>
            <translation>{name} 的修复方式必须是以下之一：{choices}。</translation>
        </message>
        <message>
            <source>The replay lacks an edit that was made in place to {places} while the tool {tools} ran, since it does not run tools. A change that a tool returns in a Command is replayed.</source>
            <translation>重放不会运行工具，因此缺少工具 {tools} 运行期间对 {places} 所做的原地修改。工具通过 Command 返回的修改会被重放。</translation>
        </message>
        <message>
            <source>The replay started the MCP server {command} to list its tools.</source>
            <translation>重放启动了 MCP 服务器 {command}，以列出其工具。</translation>
        </message>
        <message>
            <source>The replay stopped.</source>
            <translation>重放已停止。</translation>
        </message>
        <message>
            <source>The reruns were too few to tell which step decides it, if one does.</source>
            <translation>重跑次数太少，无法判断是否存在决定性步骤以及是哪一步。</translation>
        </message>
        <message>
            <source>The rest of this run was not recorded. {why}</source>
            <translation>此运行的其余部分未被记录。{why}</translation>
        </message>
        <message>
            <source>The result is not valid JSON: {error}. Text goes in double quotes.</source>
            <translation>结果不是有效的 JSON：{error}。文本需放在双引号中。</translation>
        </message>
        <message>
            <source>The route “{label}” of “{name}” would never be taken. Choose when to take it, or remove it.</source>
            <translation>“{name}”的路由“{label}”永远不会被走到。请设定何时走这条路由，或将其删除。</translation>
        </message>
        <message>
            <source>The router after “{node}” can return {value}, which is not one of its routes. Add that route, or change what it returns.</source>
            <translation>“{node}”之后的路由器可能返回 {value}，但这不是它的路由。请添加该路由，或更改返回值。</translation>
        </message>
        <message>
            <source>The router after “{node}” failed on the edited state, so the edit was not made. {cause}</source>
            <translation>“{node}”之后的路由器在编辑后的状态上出错，因此未应用该编辑。{cause}</translation>
        </message>
        <message>
            <source>The router after “{node}” never returns {value}, so its route to “{target}” is never taken. Return it, or remove the route.</source>
            <translation>“{node}”之后的路由器从不返回 {value}，因此通往“{target}”的路由永远不会被走到。请返回它，或删除该路由。</translation>
        </message>
        <message>
            <source>The router of “{name}” can return “{label}”, and no route has that label. Add the route, or correct it.</source>
            <translation>“{name}”的路由器可能返回“{label}”，但没有路由使用该标签。请添加该路由，或更正。</translation>
        </message>
        <message>
            <source>The router of “{name}” has no routes. Draw one, or remove the router.</source>
            <translation>“{name}”的路由器没有路由。请画一条，或删除该路由器。</translation>
        </message>
        <message>
            <source>The routes after “{node}” have changed since this run, so they cannot be chosen again.</source>
            <translation>本次运行之后，“{node}”之后的路由已改变，因此无法重新选择。</translation>
        </message>
        <message>
            <source>The routing function makes this Send. Change it there.</source>
            <translation>此 Send 由路由函数生成。请在那里更改。</translation>
        </message>
        <message>
            <source>The run could not start</source>
            <translation>运行无法启动</translation>
        </message>
        <message>
            <source>The run database {file} cannot be used ({error}). {advice}</source>
            <translation>运行数据库 {file} 无法使用（{error}）。{advice}</translation>
        </message>
        <message>
            <source>The run failed</source>
            <translation>运行失败</translation>
        </message>
        <message>
            <source>The run failed here. See the server's log.</source>
            <translation>运行在此处失败。请查看服务器日志。</translation>
        </message>
        <message>
            <source>The run goes on again from several steps, to see where its chance collapses.</source>
            <translation>从多个步骤起重新运行，看通过的概率在哪里骤降。</translation>
        </message>
        <message>
            <source>The run has made no model call from there, so there is no estimate.</source>
            <translation>该运行从此处起没有调用模型，因此无法估算。</translation>
        </message>
        <message>
            <source>The run has over {most} steps to search.</source>
            <translation>该运行待查找的步骤超过 {most} 个。</translation>
        </message>
        <message>
            <source>The run in {file} was not recorded.</source>
            <translation>{file} 中的运行未被录制。</translation>
        </message>
        <message>
            <source>The run is no longer paused in that frame.</source>
            <translation>运行已不再暂停于该栈帧。</translation>
        </message>
        <message>
            <source>The run is not paused at a line.</source>
            <translation>运行未暂停在代码行上。</translation>
        </message>
        <message>
            <source>The run is out of sight</source>
            <translation>已看不到这次运行</translation>
        </message>
        <message>
            <source>The run is waiting for an answer.</source>
            <translation>运行正在等待回答。</translation>
        </message>
        <message>
            <source>The run may be going on there.</source>
            <translation>运行可能仍在那里进行。</translation>
        </message>
        <message>
            <source>The run needs you.</source>
            <translation>运行正在等你处理。</translation>
        </message>
        <message>
            <source>The run no longer comes to the step after “{node}” that this case edits.</source>
            <translation>运行已不会到达此用例所编辑的“{node}”之后的步骤。</translation>
        </message>
        <message>
            <source>The run stopped inside a node, and can no longer go on from that line.</source>
            <translation>运行停在了节点内部，已无法从那一行继续。</translation>
        </message>
        <message>
            <source>The run stopped inside a node, and cannot go on from that line. {repeats}</source>
            <translation>运行停在了节点内部，无法从那一行继续。{repeats}</translation>
        </message>
        <message>
            <source>The run’s event loop has closed, so this fork is on a new one. Clients that belong to the old one may fail.</source>
            <translation>该运行的事件循环已关闭，因此此分叉使用新的事件循环。属于旧循环的客户端可能会出错。</translation>
        </message>
        <message>
            <source>The search begins at the last edit of the state.</source>
            <translation>查找从最后一次编辑状态处开始。</translation>
        </message>
        <message>
            <source>The second file, with the ready-made parts that this imports</source>
            <translation>第二个文件，包含此代码导入的现成部件</translation>
        </message>
        <message>
            <source>The selection is entered at different places: {places}.</source>
            <translation>所选内容有多个入口：{places}。</translation>
        </message>
        <message>
            <source>The selection is left for different places: {places}.</source>
            <translation>所选内容有多个去向：{places}。</translation>
        </message>
        <message>
            <source>The server cannot give “{key}” exactly that value.</source>
            <translation>服务器无法将“{key}”精确设为该值。</translation>
        </message>
        <message>
            <source>The server did not answer.</source>
            <translation>服务器没有响应。</translation>
        </message>
        <message>
            <source>The server lists no models.</source>
            <translation>服务器没有列出任何模型。</translation>
        </message>
        <message>
            <source>The server saved no step.</source>
            <translation>服务器没有保存任何步骤。</translation>
        </message>
        <message>
            <source>The server sees no other key of yours.</source>
            <translation>服务器看不到你的其他密钥。</translation>
        </message>
        <message>
            <source>The shared code imports {module}, which is not installed. Install its package.</source>
            <translation>共享代码导入了 {module}，但它未安装。请安装它的包。</translation>
        </message>
        <message>
            <source>The shared code uses “{name}”, which is not defined. Define or import it.</source>
            <translation>共享代码使用了未定义的“{name}”。请定义或导入它。</translation>
        </message>
        <message>
            <source>The shown step lacks {keys}, so examples stand in.</source>
            <translation>所示步骤缺少 {keys}，因此以示例值代替。</translation>
        </message>
        <message>
            <source>The stale results are of other code or models. Run those cases again.</source>
            <translation>过期的结果来自其他代码或模型。请重新运行这些用例。</translation>
        </message>
        <message>
            <source>The state differs from the recorded one in: {keys}.</source>
            <translation>状态与录制时的不同之处：{keys}。</translation>
        </message>
        <message>
            <source>The state has no key “{key}”.</source>
            <translation>状态中没有键“{key}”。</translation>
        </message>
        <message>
            <source>The state has no keys yet.</source>
            <translation>状态中还没有键。</translation>
        </message>
        <message>
            <source>The state has no “{path}”.</source>
            <translation>状态中没有“{path}”。</translation>
        </message>
        <message>
            <source>The state has: {keys}.</source>
            <translation>状态包含：{keys}。</translation>
        </message>
        <message>
            <source>The state is a {type}, so in {part} write {code}.</source>
            <translation>状态是 {type}，因此在{part}中应写 {code}。</translation>
        </message>
        <message>
            <source>The state is larger than {size} MB, so nothing can be evaluated on it.</source>
            <translation>状态超过 {size} MB，无法对其求值。</translation>
        </message>
        <message>
            <source>The state is what nodes pass along. Point at a key to see who reads and writes it.</source>
            <translation>状态是节点之间传递的数据。指向某个键，即可看到哪些节点读写它。</translation>
        </message>
        <message>
            <source>The state key “{key}” has a value here, but the graph has no such key now.</source>
            <translation>状态键“{key}”在这里有值，但图现在没有这个键了。</translation>
        </message>
        <message>
            <source>The state that this call had was not saved, so it cannot be tried again.</source>
            <translation>此调用当时的状态未被保存，因此无法重试。</translation>
        </message>
        <message>
            <source>The state was edited in this run, so only its own thread replays it.</source>
            <translation>此次运行中编辑过状态，因此只有它自己的会话才能重放。</translation>
        </message>
        <message>
            <source>The state's class is not in this project's files.</source>
            <translation>状态的类不在此项目的文件中。</translation>
        </message>
        <message>
            <source>The statement at {where} is locked: {reason}.</source>
            <translation>{where} 处的语句已锁定：{reason}。</translation>
        </message>
        <message>
            <source>The step before this one was not stored.</source>
            <translation>这一步之前的那一步没有被存储。</translation>
        </message>
        <message>
            <source>The stored run does not show which node made each Send of this step.</source>
            <translation>已存储的运行没有记录这一步的各个 Send 来自哪个节点。</translation>
        </message>
        <message>
            <source>The stored run does not show which nodes made this step.</source>
            <translation>已存储的运行没有记录这一步由哪些节点产生。</translation>
        </message>
        <message>
            <source>The stored run does not show which routes the routers after “{node}” chose.</source>
            <translation>已存储的运行没有记录“{node}”之后的路由器选择了哪些路由。</translation>
        </message>
        <message>
            <source>The subgraph here held a key, which is never stored, and this run lacks it. Fork before “{node}” to run it again.</source>
            <translation>这里的子图含有一个密钥，密钥从不存储，而此次运行没有它。请在“{node}”之前分叉，以便重新运行它。</translation>
        </message>
        <message>
            <source>The system message. {key} is a state value.</source>
            <translation>系统消息。{key} 表示状态中的值。</translation>
        </message>
        <message>
            <source>The system message. {key} is a value of the run's context.</source>
            <translation>系统消息。{key} 是运行上下文中的值。</translation>
        </message>
        <message>
            <source>The text from {host} replaces this one. Undo brings it back.</source>
            <translation>来自 {host} 的文本将替换此文本。撤销可以恢复。</translation>
        </message>
        <message>
            <source>The text goes to {host} as a new commit. A new prompt is private, and one that is public stays so.</source>
            <translation>文本将作为新的提交发送到 {host}。新提示词是私有的，已公开的则保持公开。</translation>
        </message>
        <message>
            <source>The text with its values filled in.</source>
            <translation>填入值后的文本。</translation>
        </message>
        <message>
            <source>The thread has checkpoints of format {found}, from an old LangGraph. Only format {format} is read.</source>
            <translation>该会话含有格式为 {found} 的检查点，来自旧版 LangGraph。只能读取格式 {format}。</translation>
        </message>
        <message>
            <source>The thread has checkpoints of subgraphs only, and none of its own.</source>
            <translation>该会话只有子图的检查点，没有自己的检查点。</translation>
        </message>
        <message>
            <source>The thread has moved on at the server. Refresh it, and try again.</source>
            <translation>该会话在服务器上已继续前进。请刷新后重试。</translation>
        </message>
        <message>
            <source>The thread is stored as a pickle, which is never read: that would run its code.</source>
            <translation>该会话以 pickle 存储，不会被读取，因为读取会运行其中的代码。</translation>
        </message>
        <message>
            <source>The thread is stored as “{form}”: encrypted, or by a custom serializer.</source>
            <translation>该会话以“{form}”存储：已加密，或使用了自定义序列化器。</translation>
        </message>
        <message>
            <source>The thread {thread} was not recorded. Run it with recording on (--record), and replay that.</source>
            <translation>会话 {thread} 未被录制。请开启录制（--record）运行一次，再重放。</translation>
        </message>
        <message>
            <source>The thread “{thread}” belongs to the graph “{owner}”.</source>
            <translation>会话“{thread}”属于图“{owner}”。</translation>
        </message>
        <message>
            <source>The thread “{thread}” belongs to {graph}. Open that graph, or choose another id.</source>
            <translation>会话“{thread}”属于 {graph}。请打开那个图，或另选一个 id。</translation>
        </message>
        <message>
            <source>The thread “{thread}” is running in another window or command. Stop it there, or use another thread.</source>
            <translation>会话“{thread}”正在另一个窗口或命令中运行。请在那里停止，或使用另一个会话。</translation>
        </message>
        <message>
            <source>The tool does not run, and the note is its result.</source>
            <translation>工具不会运行，备注就是它的结果。</translation>
        </message>
        <message>
            <source>The tool {tool} failed in {node}: {error}</source>
            <translation>工具 {tool} 在 {node} 中出错：{error}</translation>
        </message>
        <message>
            <source>The tool {tool} ran once</source>
            <translation>工具 {tool} 运行了一次</translation>
        </message>
        <message>
            <source>The tool {tool} ran {n} times</source>
            <translation>工具 {tool} 运行了 {n} 次</translation>
        </message>
        <message>
            <source>The tool “{name}” can be called from inside itself. Take it out of the tools that are offered there.</source>
            <translation>工具“{name}”可能在自身内部被调用。请把它从那里提供的工具中移除。</translation>
        </message>
        <message>
            <source>The tool “{name}” cannot have an argument called “config”. Rename it, or give it the type RunnableConfig.</source>
            <translation>工具“{name}”不能有名为“config”的参数。请重命名它，或把它的类型标为 RunnableConfig。</translation>
        </message>
        <message>
            <source>The tool “{name}” cannot have an argument called “{key}”. Rename that key.</source>
            <translation>工具“{name}”不能有名为“{key}”的参数。请重命名该键。</translation>
        </message>
        <message>
            <source>The tool “{name}” cannot see the state key “{key}”. Make that a context key, or leave it out.</source>
            <translation>工具“{name}”看不到状态键“{key}”。请把它设为上下文键，或将其去掉。</translation>
        </message>
        <message>
            <source>The tool “{name}” does not know what to give the graph “{graph}” and what to take from it. Mark its input and output keys.</source>
            <translation>工具“{name}”不知道该给图“{graph}”什么、又从中取什么。请标出它的输入键和输出键。</translation>
        </message>
        <message>
            <source>The tool “{name}” has no code, and the shared code has no function of that name. Write one.</source>
            <translation>工具“{name}”没有代码，共享代码中也没有同名函数。请编写一个。</translation>
        </message>
        <message>
            <source>The tool’s result</source>
            <translation>工具的结果</translation>
        </message>
        <message>
            <source>The top-p of “{name}” must be from 0 to 1.</source>
            <translation>“{name}”的 top-p 必须在 0 到 1 之间。</translation>
        </message>
        <message>
            <source>The two files would import each other.</source>
            <translation>这两个文件会互相导入。</translation>
        </message>
        <message>
            <source>The type of “{key}” holds its reducer. Give {reducer} as the reducer.</source>
            <translation>“{key}”的类型中包含了它的归并函数。请将 {reducer} 设为归并函数。</translation>
        </message>
        <message>
            <source>The value is too large to show.</source>
            <translation>该值太大，无法显示。</translation>
        </message>
        <message>
            <source>The value must be a JSON object.</source>
            <translation>值必须是 JSON 对象。</translation>
        </message>
        <message>
            <source>The values are examples.</source>
            <translation>这些值是示例。</translation>
        </message>
        <message>
            <source>The values are those of the shown step.</source>
            <translation>这些值来自所示步骤。</translation>
        </message>
        <message>
            <source>The window cannot listen at {address}: {cause}. Set TMPDIR to another folder.</source>
            <translation>窗口无法监听 {address}：{cause}。请将 TMPDIR 设为其他文件夹。</translation>
        </message>
        <message>
            <source>The {setting} of the key “{key}” is not Python: “{text}”. Correct it.</source>
            <translation>键“{key}”的 {setting} 不是 Python：“{text}”。请更正。</translation>
        </message>
        <message>
            <source>The {setting} of the key “{key}” names “{name}”, which is not defined. Define or import it in the shared code.</source>
            <translation>键“{key}”的 {setting} 提到了未定义的“{name}”。请在共享代码中定义或导入它。</translation>
        </message>
        <message>
            <source>Then</source>
            <translation>接下来</translation>
        </message>
        <message>
            <source>Then goes to</source>
            <translation>之后转到</translation>
        </message>
        <message>
            <source>Then the variable</source>
            <translation>后接环境变量</translation>
        </message>
        <message>
            <source>There are more. F4 goes through all of them.</source>
            <translation>还有更多。按 F4 可逐个查看。</translation>
        </message>
        <message>
            <source>There are none.</source>
            <translation>没有更改。</translation>
        </message>
        <message>
            <source>There are several here. Choose one to open.</source>
            <translation>这里有多张图，请选择要打开的一张。</translation>
        </message>
        <message>
            <source>There are several versions “{version}”.</source>
            <translation>有多个版本“{version}”。</translation>
        </message>
        <message>
            <source>There is already a field called “{name}”.</source>
            <translation>已有名为“{name}”的字段。</translation>
        </message>
        <message>
            <source>There is already a key called “{key}”.</source>
            <translation>已有名为“{key}”的键。</translation>
        </message>
        <message>
            <source>There is already a key called “{name}”, of another type. Rename one of them.</source>
            <translation>已有名为“{name}”的键，但类型不同。请重命名其中一个。</translation>
        </message>
        <message>
            <source>There is already a key called “{name}”.</source>
            <translation>已有名为“{name}”的键。</translation>
        </message>
        <message>
            <source>There is already a node called “{name}”.</source>
            <translation>已有名为“{name}”的节点。</translation>
        </message>
        <message>
            <source>There is already a node called “{node}”. Rename or remove one.</source>
            <translation>已有名为“{node}”的节点。请重命名或删除其中一个。</translation>
        </message>
        <message>
            <source>There is no Send {number} at this step. It has {count}, numbered from 0.</source>
            <translation>这一步没有 Send {number}。它共有 {count} 个，从 0 开始编号。</translation>
        </message>
        <message>
            <source>There is no file or folder {path}.</source>
            <translation>文件或文件夹 {path} 不存在。</translation>
        </message>
        <message>
            <source>There is no file {file} now.</source>
            <translation>文件 {file} 已不存在。</translation>
        </message>
        <message>
            <source>There is no folder “{folder}”.</source>
            <translation>文件夹“{folder}”不存在。</translation>
        </message>
        <message>
            <source>There is no model “{model}”. The models are: {models}.</source>
            <translation>没有模型“{model}”。模型有：{models}。</translation>
        </message>
        <message>
            <source>There is no node called “{name}”.</source>
            <translation>没有名为“{name}”的节点。</translation>
        </message>
        <message>
            <source>There is no node called “{node}”. Add it, or correct the name.</source>
            <translation>没有名为“{node}”的节点。请添加它，或更正名称。</translation>
        </message>
        <message>
            <source>There is no place after this call where another could be added.</source>
            <translation>此调用之后没有可添加其他调用的位置。</translation>
        </message>
        <message>
            <source>There is no program at {path}.</source>
            <translation>{path} 处没有程序。</translation>
        </message>
        <message>
            <source>There is no program {program}.</source>
            <translation>找不到程序 {program}。</translation>
        </message>
        <message>
            <source>There is no prompt “{prompt}”. The prompts are: {prompts}.</source>
            <translation>没有提示词“{prompt}”。提示词有：{prompts}。</translation>
        </message>
        <message>
            <source>There is no thread “{thread}” in {folder}. {latest}</source>
            <translation>{folder} 中没有会话“{thread}”。{latest}</translation>
        </message>
        <message>
            <source>There is no thread “{thread}” in {place}.</source>
            <translation>{place} 中没有会话“{thread}”。</translation>
        </message>
        <message>
            <source>There is no version “{version}”.</source>
            <translation>没有版本“{version}”。</translation>
        </message>
        <message>
            <source>There is no “{name}”, which {part} reads. Add it, or correct it.</source>
            <translation>{part}要读取的“{name}”不存在。请添加它，或更正。</translation>
        </message>
        <message>
            <source>There it can be forked, resumed or saved as a test, without the program. Its context is not stored, and is asked for when it is needed.</source>
            <translation>打开后，无需原程序即可分叉、恢复或保存为测试。其上下文未保存，需要时会询问你。</translation>
        </message>
        <message>
            <source>These are the same step.</source>
            <translation>这是同一步。</translation>
        </message>
        <message>
            <source>These are: {questions}.</source>
            <translation>现有：{questions}。</translation>
        </message>
        <message>
            <source>These lines already use “{key}” as a key:</source>
            <translation>这些行已将“{key}”用作键：</translation>
        </message>
        <message>
            <source>These lines cannot be patched. Make the change in the code:</source>
            <translation>这些行无法自动修改。请在代码中修改：</translation>
        </message>
        <message>
            <source>These lines may depend on the name “{name}”:</source>
            <translation>以下各行可能依赖名称“{name}”：</translation>
        </message>
        <message>
            <source>These lines may name a node that would be gone. Change them in the code first:</source>
            <translation>这些行可能引用了将被删除的节点。请先在代码中修改它们：</translation>
        </message>
        <message>
            <source>These may have an effect outside the graph, and are repeated only if you allow it: {listed}.</source>
            <translation>以下内容可能对图之外产生影响，只有经你允许才会重复执行：{listed}。</translation>
        </message>
        <message>
            <source>These nodes and tools have already run after this step. A fork does not undo what they did outside the graph, and they run again if the new branch reaches them.</source>
            <translation>这些节点和工具在这一步之后已经运行过。创建分支不会撤销它们在图之外造成的影响，新分支到达它们时还会再次运行。</translation>
        </message>
        <message>
            <source>These stay word for word, and the summary replaces the rest.</source>
            <translation>这些内容原样保留，其余由摘要替代。</translation>
        </message>
        <message>
            <source>These sub-agents have the same tools: {names}.</source>
            <translation>这些子智能体使用相同的工具：{names}。</translation>
        </message>
        <message>
            <source>These sub-agents need the same approvals: {names}.</source>
            <translation>这些子智能体需要相同的审批：{names}。</translation>
        </message>
        <message>
            <source>These sub-agents use it too: {names}.</source>
            <translation>这些子智能体也用到了它：{names}。</translation>
        </message>
        <message>
            <source>These two are written in different lists.</source>
            <translation>这两项写在不同的列表中。</translation>
        </message>
        <message>
            <source>They are lost if you close without saving.</source>
            <translation>不保存就关闭，更改将会丢失。</translation>
        </message>
        <message>
            <source>They are: {names}.</source>
            <translation>它们是：{names}。</translation>
        </message>
        <message>
            <source>They diverge after {step}.</source>
            <translation>它们在 {step} 之后分开。</translation>
        </message>
        <message>
            <source>They have no step in common.</source>
            <translation>它们没有共同的步骤。</translation>
        </message>
        <message>
            <source>Thinking…</source>
            <translation>正在思考…</translation>
        </message>
        <message>
            <source>This agent takes no middleware.</source>
            <translation>这个智能体不支持中间件。</translation>
        </message>
        <message>
            <source>This and {count} more conditions were followed only the way that they go here, so the graph may have other variants.</source>
            <translation>这个条件和另外 {count} 个条件只按此处的走向读取，因此图可能还有其他变体。</translation>
        </message>
        <message>
            <source>This call also adds other parts. Change it in the code.</source>
            <translation>此调用还添加了其他部分。请在代码中更改。</translation>
        </message>
        <message>
            <source>This call cannot be removed here. Change it in the code.</source>
            <translation>无法在这里删除此调用。请在代码中更改。</translation>
        </message>
        <message>
            <source>This call does more than add that part. Change it in the code.</source>
            <translation>此调用不只是添加该部分。请在代码中更改。</translation>
        </message>
        <message>
            <source>This call has no prompt “{prompt}”. Its prompts are: {prompts}.</source>
            <translation>此调用没有提示词“{prompt}”。它的提示词有：{prompts}。</translation>
        </message>
        <message>
            <source>This case did not run on both sides.</source>
            <translation>此用例没有在两侧都运行。</translation>
        </message>
        <message>
            <source>This code runs in your program, which starts its own runs.</source>
            <translation>此代码在你的程序中执行，运行由程序自行启动。</translation>
        </message>
        <message>
            <source>This comes after `compile`, so it has no effect. Move it before that call.</source>
            <translation>这一句位于 `compile` 之后，因此不起作用。请将它移到该调用之前。</translation>
        </message>
        <message>
            <source>This copy does not say which version of the file was edited. Review the changes before you save.</source>
            <translation>这份副本没有记录被编辑的是文件的哪个版本。保存前请先查看修改。</translation>
        </message>
        <message>
            <source>This field cannot be shown: {error}</source>
            <translation>无法显示此字段：{error}</translation>
        </message>
        <message>
            <source>This graph has no builder in the code that could be edited.</source>
            <translation>此图在代码中没有可编辑的构建器。</translation>
        </message>
        <message>
            <source>This graph names no model that could be replaced.</source>
            <translation>此图没有指明可替换的模型。</translation>
        </message>
        <message>
            <source>This graph takes no input.</source>
            <translation>此图不需要输入。</translation>
        </message>
        <message>
            <source>This graph was read from Python, without running it. Each edit changes only the statements concerned.</source>
            <translation>此图从 Python 代码读取，未运行代码。每次编辑只改动相关的语句。</translation>
        </message>
        <message>
            <source>This graph’s input has no list of messages to attach a file to.</source>
            <translation>此图的输入中没有可附加文件的消息列表。</translation>
        </message>
        <message>
            <source>This graph’s input has no list of messages. Press Run instead.</source>
            <translation>此图的输入中没有消息列表。请改用“运行”。</translation>
        </message>
        <message>
            <source>This helper is generated, so it cannot be edited.</source>
            <translation>此辅助代码是自动生成的，无法编辑。</translation>
        </message>
        <message>
            <source>This is StateGraph Studio's own run database. Open its project instead.</source>
            <translation>这是 StateGraph Studio 自己的运行数据库。请改为打开它的项目。</translation>
        </message>
        <message>
            <source>This is not JSON ({error}). Examples: {example}</source>
            <translation>这不是 JSON（{error}）。示例：{example}</translation>
        </message>
        <message>
            <source>This is not JSON: {error}.</source>
            <translation>这不是 JSON：{error}。</translation>
        </message>
        <message>
            <source>This is not written as a list that can be changed.</source>
            <translation>这里没有写成可更改的列表。</translation>
        </message>
        <message>
            <source>This is the code as it was when the thread ran.</source>
            <translation>这是会话运行时的代码。</translation>
        </message>
        <message>
            <source>This key</source>
            <translation>此键</translation>
        </message>
        <message>
            <source>This key comes from a LangGraph class.</source>
            <translation>此键来自 LangGraph 的类。</translation>
        </message>
        <message>
            <source>This line of “{node}” also catches the pause of interrupt(), so the question is never asked. Move the call out of the block.</source>
            <translation>“{node}”的这一行也会捕获 interrupt() 的暂停，因此问题永远不会被提出。请将该调用移出此代码块。</translation>
        </message>
        <message>
            <source>This loop also adds other parts. Change it in the code.</source>
            <translation>此循环还添加了其他部分。请在代码中更改。</translation>
        </message>
        <message>
            <source>This may happen twice</source>
            <translation>这可能会执行两次</translation>
        </message>
        <message>
            <source>This memory holds Python objects, which an edit as JSON would lose.</source>
            <translation>这条记忆含有 Python 对象，以 JSON 编辑会丢失它们。</translation>
        </message>
        <message>
            <source>This model has no option “{option}”. Its options are: {options}.</source>
            <translation>此模型没有选项“{option}”。它的选项有：{options}。</translation>
        </message>
        <message>
            <source>This needs a project or a Python file, not a URL.</source>
            <translation>这里需要项目或 Python 文件，而不是 URL。</translation>
        </message>
        <message>
            <source>This node calls subgraphs at once, and they began in another order than before. Fork before “{node}” to run it again.</source>
            <translation>此节点同时调用多个子图，而它们的启动顺序与之前不同。请在“{node}”之前分叉，以便重新运行它。</translation>
        </message>
        <message>
            <source>This node has no folder to index.</source>
            <translation>此节点没有可索引的文件夹。</translation>
        </message>
        <message>
            <source>This node is added by code that can only be followed by running it.</source>
            <translation>添加此节点的代码只有运行才能跟踪。</translation>
        </message>
        <message>
            <source>This page edits the call at:</source>
            <translation>本页编辑的是此处的调用：</translation>
        </message>
        <message>
            <source>This part has no function of its own in the project's files.</source>
            <translation>此部分在项目文件中没有自己的函数。</translation>
        </message>
        <message>
            <source>This pause blocks the event loop. Everything else on that loop waits too.</source>
            <translation>此暂停会阻塞事件循环。该循环上的其他任务也会等待。</translation>
        </message>
        <message>
            <source>This picture was read from the code. Import the file to see the real graph.</source>
            <translation>此图是从代码中读出的。导入文件即可看到真实的图。</translation>
        </message>
        <message>
            <source>This project defines these differently, and the pasted nodes use its own: {names}</source>
            <translation>以下名称在本项目中的定义不同，粘贴的节点将使用本项目的定义：{names}</translation>
        </message>
        <message>
            <source>This provider’s models cannot be listed.</source>
            <translation>无法列出此提供商的模型。</translation>
        </message>
        <message>
            <source>This reads the store as it is now. What the program had in it was not recorded, so the replay may differ.</source>
            <translation>这里读取的是存储现在的内容。程序当时存有的内容没有录制，因此重放可能不同。</translation>
        </message>
        <message>
            <source>This reads the store, and the case was saved from a program whose store was not recorded. To run it with the target's own store, remove “had_store” from the case.</source>
            <translation>此处读取了存储，而该用例保存自一个未录制存储的程序。要使用目标自己的存储运行，请从用例中删除“had_store”。</translation>
        </message>
        <message>
            <source>This reads the store, and what the program had in its store was not recorded. Fork while the program lives (sgstudio exec --window), fork from a later step, or run the input in a new thread.</source>
            <translation>此处读取了存储，但程序存储中的内容未被记录。请在程序运行期间分叉（sgstudio exec --window）、从更晚的步骤分叉，或在新会话中运行该输入。</translation>
        </message>
        <message>
            <source>This replay’s recording is gone, so going on makes real calls.</source>
            <translation>此次重放的录制已不存在，继续运行将进行真实调用。</translation>
        </message>
        <message>
            <source>This router already has a route called “{label}”.</source>
            <translation>此路由器已有名为“{label}”的路由。</translation>
        </message>
        <message>
            <source>This router's targets are not all known. Give it a path map or a Literal return type first.</source>
            <translation>此路由器的目标并非全部已知。请先给它一个路径映射或 Literal 返回类型。</translation>
        </message>
        <message>
            <source>This run</source>
            <translation>本次运行</translation>
        </message>
        <message>
            <source>This run had the {kind} values {names}, which are never stored. Give its {kind} again.</source>
            <translation>此次运行使用了 {kind} 值 {names}，这些值从不存储。请重新提供它的 {kind}。</translation>
        </message>
        <message>
            <source>This run is paused. Let it finish, and then save it as a test.</source>
            <translation>此次运行已暂停。请等它完成，再保存为测试。</translation>
        </message>
        <message>
            <source>This run meets the expectation, so there is nothing to blame.</source>
            <translation>此次运行符合预期，因此无需归因。</translation>
        </message>
        <message>
            <source>This run was not recorded. Turn on Test &gt; Record replies, and run it again.</source>
            <translation>这次运行没有录制。请开启“测试 &gt; 录制回复”后重新运行。</translation>
        </message>
        <message>
            <source>This run’s writes are kept out of the real store, and this read cannot take them into account. {why}</source>
            <translation>此次运行的写入不会进入真实存储，而此次读取无法把它们考虑在内。{why}</translation>
        </message>
        <message>
            <source>This sequence cannot be split up here. Change it in the code.</source>
            <translation>无法在这里拆分此序列。请在代码中更改。</translation>
        </message>
        <message>
            <source>This statement is locked, because {reason}. Run the graph to see what it adds.</source>
            <translation>此语句已锁定，原因：{reason}。运行该图即可看到它添加的内容。</translation>
        </message>
        <message>
            <source>This text is shared</source>
            <translation>此文本是共用的</translation>
        </message>
        <message>
            <source>This thread came from a program or a database, so it reads the graph’s store and keeps its own writes out of it.</source>
            <translation>此会话来自程序或数据库，因此它会读取图的存储，但不会向其中写入。</translation>
        </message>
        <message>
            <source>This thread has been deleted. Start a new one.</source>
            <translation>此会话已被删除。请新建一个。</translation>
        </message>
        <message>
            <source>This thread holds over {largest} MB, too much for one file.</source>
            <translation>此会话超过 {largest} MB，单个文件放不下。</translation>
        </message>
        <message>
            <source>This thread is the file that is open. Rename or delete the file instead.</source>
            <translation>这个会话就是当前打开的文件。请改为重命名或删除该文件。</translation>
        </message>
        <message>
            <source>This uses a {type} that was not stored. Run again from the node that made it, or supply it in an edit.</source>
            <translation>这里用到了一个未被存储的 {type}。请从生成它的节点重新运行，或在编辑中提供它。</translation>
        </message>
        <message>
            <source>This writes to the program’s checkpointer, which a fork must not.</source>
            <translation>此操作会写入程序的检查点存储器，分叉不允许这样做。</translation>
        </message>
        <message>
            <source>Those not named elsewhere are the fields of the body, or else of the query.</source>
            <translation>未在别处用到的参数会成为请求体的字段，否则成为查询参数。</translation>
        </message>
        <message>
            <source>Thought</source>
            <translation>思考过程</translation>
        </message>
        <message>
            <source>Thought for {n} s</source>
            <translation>思考了 {n} 秒</translation>
        </message>
        <message>
            <source>Thread</source>
            <translation>会话</translation>
        </message>
        <message>
            <source>Thread: {name}</source>
            <translation>会话：{name}</translation>
        </message>
        <message>
            <source>Threads</source>
            <translation>会话</translation>
        </message>
        <message>
            <source>Three model calls run at the same time, and a join waits for them all.</source>
            <translation>三次模型调用同时进行，汇合点等待它们全部完成。</translation>
        </message>
        <message>
            <source>Time</source>
            <translation>时间</translation>
        </message>
        <message>
            <source>Timeline</source>
            <translation>时间线</translation>
        </message>
        <message>
            <source>Timeout (s)</source>
            <translation>超时（秒）</translation>
        </message>
        <message>
            <source>Times</source>
            <translation>次数</translation>
        </message>
        <message>
            <source>To</source>
            <translation>终点</translation>
        </message>
        <message>
            <source>To change a message, point at it in the State panel and press its pencil.</source>
            <translation>要修改消息，请在“状态”面板中指向它并点击铅笔图标。</translation>
        </message>
        <message>
            <source>To pause after a sub-agent, choose the tools that run it.</source>
            <translation>要在子智能体之后暂停，请选择运行它的工具节点。</translation>
        </message>
        <message>
            <source>To step through a node’s own lines, attach your IDE’s Python debugger (debugpy) to this port on 127.0.0.1. Each run of changed code waits until it has.</source>
            <translation>要逐行调试节点的代码，请把 IDE 的 Python 调试器（debugpy）附加到 127.0.0.1 的此端口。代码更改后的每次运行都会等待附加。</translation>
        </message>
        <message>
            <source>To the end</source>
            <translation>运行到结束</translation>
        </message>
        <message>
            <source>To-do list</source>
            <translation>待办清单</translation>
        </message>
        <message>
            <source>Todos</source>
            <translation>待办</translation>
        </message>
        <message>
            <source>Toggle breakpoint</source>
            <translation>切换断点</translation>
        </message>
        <message>
            <source>Tokens</source>
            <translation>Token</translation>
        </message>
        <message>
            <source>Too large to show. Type a value to replace it.</source>
            <translation>太大，无法显示。输入新值即可替换。</translation>
        </message>
        <message>
            <source>Tool</source>
            <translation>工具</translation>
        </message>
        <message>
            <source>Tool agent</source>
            <translation>工具智能体</translation>
        </message>
        <message>
            <source>Tool calls</source>
            <translation>工具调用</translation>
        </message>
        <message>
            <source>Tool calls and the reply after them make one turn, chosen by its first row's “when”; turns without one are used in order. {input} is the user's last message, {result} what the last calls gave, and any other {name} what it matched in a “when”.</source>
            <translation>工具调用及其后的回复构成一轮，由该轮第一行的“when”选定；没有“when”的轮次按顺序使用。{input} 是用户的最后一条消息，{result} 是上一批调用的结果，其他 {name} 则是它在“when”中匹配到的内容。</translation>
        </message>
        <message>
            <source>Tool calls failed. {fault}</source>
            <translation>工具调用失败。{fault}</translation>
        </message>
        <message>
            <source>Tool calls work.</source>
            <translation>工具调用正常。</translation>
        </message>
        <message>
            <source>Tool errors</source>
            <translation>工具错误</translation>
        </message>
        <message>
            <source>Tool limit</source>
            <translation>工具上限</translation>
        </message>
        <message>
            <source>Tool retries</source>
            <translation>工具重试</translation>
        </message>
        <message>
            <source>Tool search</source>
            <translation>工具搜索</translation>
        </message>
        <message>
            <source>Tool selection</source>
            <translation>工具筛选</translation>
        </message>
        <message>
            <source>Tool, failed</source>
            <translation>工具，失败</translation>
        </message>
        <message>
            <source>Tool, rejected</source>
            <translation>工具，已拒绝</translation>
        </message>
        <message>
            <source>Tools</source>
            <translation>工具</translation>
        </message>
        <message>
            <source>Tools and data</source>
            <translation>工具和数据</translation>
        </message>
        <message>
            <source>Top level</source>
            <translation>顶层</translation>
        </message>
        <message>
            <source>Top-p</source>
            <translation>Top-p</translation>
        </message>
        <message>
            <source>Trace</source>
            <translation>追踪</translation>
        </message>
        <message>
            <source>Tracing</source>
            <translation>追踪</translation>
        </message>
        <message>
            <source>Tracks a parcel with tools, and asks a person before it refunds a late one.</source>
            <translation>用工具查询包裹，延误退款前先请人工批准。</translation>
        </message>
        <message>
            <source>Trim conversation to (tokens)</source>
            <translation>对话裁剪至（token）</translation>
        </message>
        <message>
            <source>True or false</source>
            <translation>是或否</translation>
        </message>
        <message>
            <source>Trust and run</source>
            <translation>信任并运行</translation>
        </message>
        <message>
            <source>Try</source>
            <translation>试一试</translation>
        </message>
        <message>
            <source>Try a query</source>
            <translation>试一条查询</translation>
        </message>
        <message>
            <source>Try earlier</source>
            <translation>提前尝试</translation>
        </message>
        <message>
            <source>Try {n}</source>
            <translation>第 {n} 次尝试</translation>
        </message>
        <message>
            <source>Try {n} follows: {error}</source>
            <translation>即将进行第 {n} 次尝试：{error}</translation>
        </message>
        <message>
            <source>Turn on</source>
            <translation>启用</translation>
        </message>
        <message>
            <source>Turn the cache off</source>
            <translation>关闭缓存</translation>
        </message>
        <message>
            <source>Two of the fields would have the same key.</source>
            <translation>有两个字段的键会相同。</translation>
        </message>
        <message>
            <source>Type</source>
            <translation>类型</translation>
        </message>
        <message>
            <source>Type Python below. It has a copy of the step’s state, and the program’s names.</source>
            <translation>在下方输入 Python。可使用该步骤状态的副本和程序中的名称。</translation>
        </message>
        <message>
            <source>Type a number, such as 0.5.</source>
            <translation>请输入数字，例如 0.5。</translation>
        </message>
        <message>
            <source>Type a whole number.</source>
            <translation>请输入整数。</translation>
        </message>
        <message>
            <source>Type of {name}</source>
            <translation>{name} 的类型</translation>
        </message>
        <message>
            <source>Type the command that starts your program.</source>
            <translation>输入启动程序的命令。</translation>
        </message>
        <message>
            <source>Type to search</source>
            <translation>输入以搜索</translation>
        </message>
        <message>
            <source>Type { to put in a key of the state.</source>
            <translation>输入 { 可插入状态的键。</translation>
        </message>
        <message>
            <source>Typed input</source>
            <translation>键入的内容</translation>
        </message>
        <message>
            <source>TypedDict</source>
            <translation>TypedDict</translation>
        </message>
        <message>
            <source>URL</source>
            <translation>URL</translation>
        </message>
        <message>
            <source>Unchanged</source>
            <translation>未改变</translation>
        </message>
        <message>
            <source>Undo</source>
            <translation>撤销</translation>
        </message>
        <message>
            <source>Unpin</source>
            <translation>取消固定</translation>
        </message>
        <message>
            <source>Unpin all</source>
            <translation>全部取消固定</translation>
        </message>
        <message>
            <source>Unpin: {pin}</source>
            <translation>取消固定：{pin}</translation>
        </message>
        <message>
            <source>Unsaved changes</source>
            <translation>有未保存的更改</translation>
        </message>
        <message>
            <source>Unsupported content</source>
            <translation>不支持的内容</translation>
        </message>
        <message>
            <source>Unticked, this step’s routers decide again on the new values. Ticked, the run goes on to {nodes}.</source>
            <translation>不勾选时，这一步的路由器会根据新值重新决定。勾选时，运行继续前往 {nodes}。</translation>
        </message>
        <message>
            <source>Use it</source>
            <translation>使用</translation>
        </message>
        <message>
            <source>Use it for</source>
            <translation>应用于</translation>
        </message>
        <message>
            <source>Use its fields</source>
            <translation>使用其字段</translation>
        </message>
        <message>
            <source>Use separate edges</source>
            <translation>改用各自独立的边</translation>
        </message>
        <message>
            <source>Use the default</source>
            <translation>使用默认值</translation>
        </message>
        <message>
            <source>Use the editor’s Python</source>
            <translation>使用编辑器的 Python</translation>
        </message>
        <message>
            <source>Use the old edits</source>
            <translation>使用旧的编辑</translation>
        </message>
        <message>
            <source>Use this model</source>
            <translation>使用此模型</translation>
        </message>
        <message>
            <source>Use {model}</source>
            <translation>使用 {model}</translation>
        </message>
        <message>
            <source>Use “{name}” instead</source>
            <translation>改用“{name}”</translation>
        </message>
        <message>
            <source>Used instead of the docstring.</source>
            <translation>用来代替文档字符串。</translation>
        </message>
        <message>
            <source>Value</source>
            <translation>值</translation>
        </message>
        <message>
            <source>Values</source>
            <translation>值</translation>
        </message>
        <message>
            <source>Variable</source>
            <translation>变量</translation>
        </message>
        <message>
            <source>Variables</source>
            <translation>变量</translation>
        </message>
        <message>
            <source>Variables to pass on</source>
            <translation>要传递的环境变量</translation>
        </message>
        <message>
            <source>Variables to set</source>
            <translation>要设置的变量</translation>
        </message>
        <message>
            <source>Verdict</source>
            <translation>结论</translation>
        </message>
        <message>
            <source>Version</source>
            <translation>版本</translation>
        </message>
        <message>
            <source>Version {side}</source>
            <translation>版本 {side}</translation>
        </message>
        <message>
            <source>Versions</source>
            <translation>版本</translation>
        </message>
        <message>
            <source>Very high effort</source>
            <translation>很高强度</translation>
        </message>
        <message>
            <source>Views</source>
            <translation>视图</translation>
        </message>
        <message>
            <source>WHAT MADE THIS STEP</source>
            <translation>此步的来源</translation>
        </message>
        <message>
            <source>WRITES</source>
            <translation>写入</translation>
        </message>
        <message>
            <source>Wait for all branches</source>
            <translation>等待所有分支</translation>
        </message>
        <message>
            <source>Wait for all of</source>
            <translation>等待以下全部</translation>
        </message>
        <message>
            <source>Wait for all other branches</source>
            <translation>等待所有其他分支</translation>
        </message>
        <message>
            <source>Wait for an IDE</source>
            <translation>等待 IDE</translation>
        </message>
        <message>
            <source>Wait for an IDE…</source>
            <translation>等待 IDE…</translation>
        </message>
        <message>
            <source>Wait for several nodes</source>
            <translation>等待多个节点</translation>
        </message>
        <message>
            <source>Waiting</source>
            <translation>等待中</translation>
        </message>
        <message>
            <source>Waiting for an IDE to attach to 127.0.0.1:{port}</source>
            <translation>正在等待 IDE 附加到 127.0.0.1:{port}</translation>
        </message>
        <message>
            <source>Waiting for an answer</source>
            <translation>等待回答</translation>
        </message>
        <message>
            <source>Waiting for its first run</source>
            <translation>正在等待首次运行</translation>
        </message>
        <message>
            <source>Waiting for you to type</source>
            <translation>等待你输入</translation>
        </message>
        <message>
            <source>Waits for all of its sources</source>
            <translation>等待所有起点完成</translation>
        </message>
        <message>
            <source>Watch</source>
            <translation>监视</translation>
        </message>
        <message>
            <source>Watches</source>
            <translation>监视</translation>
        </message>
        <message>
            <source>Waterfall</source>
            <translation>瀑布图</translation>
        </message>
        <message>
            <source>Web addresses</source>
            <translation>网址</translation>
        </message>
        <message>
            <source>Web search</source>
            <translation>网页搜索</translation>
        </message>
        <message>
            <source>What a rerun should meet</source>
            <translation>重跑应满足的预期</translation>
        </message>
        <message>
            <source>What decides where “{node}” leads?</source>
            <translation>“{node}”之后的去向由什么决定？</translation>
        </message>
        <message>
            <source>What happens here cannot be followed. If it needs the old name, cancel.</source>
            <translation>无法分析此处的行为。如果它需要旧名称，请取消。</translation>
        </message>
        <message>
            <source>What is shown of the file</source>
            <translation>显示文件的哪些内容</translation>
        </message>
        <message>
            <source>What it does</source>
            <translation>它的用途</translation>
        </message>
        <message>
            <source>What it holds</source>
            <translation>内容说明</translation>
        </message>
        <message>
            <source>What must be true of the output</source>
            <translation>输出必须满足的条件</translation>
        </message>
        <message>
            <source>What nodes save to the store appears here. It outlasts threads and restarts.</source>
            <translation>节点存入存储的内容会显示在这里，跨会话、跨重启保留。</translation>
        </message>
        <message>
            <source>What the model accepts</source>
            <translation>模型接受的方式</translation>
        </message>
        <message>
            <source>What the model needs</source>
            <translation>模型需要的方式</translation>
        </message>
        <message>
            <source>What the person says</source>
            <translation>用户说的话</translation>
        </message>
        <message>
            <source>What the run should have met</source>
            <translation>该运行本应满足的预期</translation>
        </message>
        <message>
            <source>What the store ({type}) held at that step is not known. Reruns read it as it is now, and their writes stay their own.</source>
            <translation>无法得知存储（{type}）在该步骤时的内容。重跑读取的是它现在的内容，各自的写入互不影响。</translation>
        </message>
        <message>
            <source>What to compare</source>
            <translation>比较内容</translation>
        </message>
        <message>
            <source>What to put in it</source>
            <translation>要填入的内容</translation>
        </message>
        <message>
            <source>What to save or to search for. Empty text saves nothing, and finds the newest.</source>
            <translation>要保存或查找的内容。文本为空时不保存，查找时返回最新的。</translation>
        </message>
        <message>
            <source>What went wrong</source>
            <translation>出错原因</translation>
        </message>
        <message>
            <source>What your nodes print appears here.</source>
            <translation>节点打印的内容会显示在这里。</translation>
        </message>
        <message>
            <source>Whatever its code chooses. Loading it runs {file}.</source>
            <translation>由其代码决定。加载时会运行 {file}。</translation>
        </message>
        <message>
            <source>Wheel, or pinch</source>
            <translation>滚轮或双指捏合</translation>
        </message>
        <message>
            <source>When a condition becomes true</source>
            <translation>条件成立时</translation>
        </message>
        <message>
            <source>When a key changes</source>
            <translation>键变化时</translation>
        </message>
        <message>
            <source>When does the run go to “{node}”?</source>
            <translation>运行何时转到“{node}”？</translation>
        </message>
        <message>
            <source>When found</source>
            <translation>发现时</translation>
        </message>
        <message>
            <source>When the prompt has</source>
            <translation>提示词包含</translation>
        </message>
        <message>
            <source>When this becomes true:</source>
            <translation>当以下条件成立时：</translation>
        </message>
        <message>
            <source>When {key} changes</source>
            <translation>{key} 变化时</translation>
        </message>
        <message>
            <source>Where a paragraph is cut, the sentences that fit in this many letters are repeated.</source>
            <translation>段落被切开处，会重复不超过这么多字符的句子。</translation>
        </message>
        <message>
            <source>Where a run begins</source>
            <translation>运行的起点</translation>
        </message>
        <message>
            <source>Where a run finishes</source>
            <translation>运行的终点</translation>
        </message>
        <message>
            <source>Where that model's ONNX files already are, so that nothing is downloaded.</source>
            <translation>该模型的 ONNX 文件所在位置，这样就无需下载。</translation>
        </message>
        <message>
            <source>Where the replay differs</source>
            <translation>重放的不同之处</translation>
        </message>
        <message>
            <source>Where the run goes when the node has failed and has no retries left.</source>
            <translation>节点失败且重试用尽后，运行转到哪里。</translation>
        </message>
        <message>
            <source>Where the run starts is decided when the program runs.</source>
            <translation>运行的起点在程序运行时才确定。</translation>
        </message>
        <message>
            <source>Where this router leads cannot be known without running it.</source>
            <translation>不运行就无法知道此路由器的去向。</translation>
        </message>
        <message>
            <source>Which goes next?</source>
            <translation>接下来运行哪个？</translation>
        </message>
        <message>
            <source>Which graph?</source>
            <translation>打开哪张图？</translation>
        </message>
        <message>
            <source>Which tools need approval is worked out in the code.</source>
            <translation>哪些工具需要批准由代码算出。</translation>
        </message>
        <message>
            <source>While it was loaded, the program</source>
            <translation>程序在加载时</translation>
        </message>
        <message>
            <source>While it was loaded, the program made a call ({call}). {why} Record the run again.</source>
            <translation>程序在加载时进行了一次调用（{call}）。{why} 请重新录制该运行。</translation>
        </message>
        <message>
            <source>Whole number</source>
            <translation>整数</translation>
        </message>
        <message>
            <source>Whose memory</source>
            <translation>谁的记忆</translation>
        </message>
        <message>
            <source>Width</source>
            <translation>宽度</translation>
        </message>
        <message>
            <source>With (JSON)</source>
            <translation>参数（JSON）</translation>
        </message>
        <message>
            <source>With another value of `{condition}`, the graph has what is not drawn here: {parts}.</source>
            <translation>当 `{condition}` 取其他值时，图中还有这里未画出的部分：{parts}。</translation>
        </message>
        <message>
            <source>With no rule, it runs every round.</source>
            <translation>没有规则时，每一轮都会运行。</translation>
        </message>
        <message>
            <source>With rows here or below, only the keys listed pass.</source>
            <translation>此处或下方有条目时，只传递列出的键。</translation>
        </message>
        <message>
            <source>Within the noise: {change}. Cases: {n}.</source>
            <translation>在噪声范围内：{change}。用例：{n}。</translation>
        </message>
        <message>
            <source>Working folder</source>
            <translation>工作文件夹</translation>
        </message>
        <message>
            <source>Works out arithmetic. It runs no code.</source>
            <translation>进行算术运算，不执行代码。</translation>
        </message>
        <message>
            <source>Worse: {change}. Cases: {n}.</source>
            <translation>更差：{change}。用例：{n}。</translation>
        </message>
        <message>
            <source>Write `{new}=`.</source>
            <translation>请写 `{new}=`。</translation>
        </message>
        <message>
            <source>Write a class for it, and give its name here.</source>
            <translation>请为它编写一个类，并在此填写类名。</translation>
        </message>
        <message>
            <source>Write a message, then press Enter</source>
            <translation>输入消息后按 Enter</translation>
        </message>
        <message>
            <source>Write one Python expression.</source>
            <translation>请写一个 Python 表达式。</translation>
        </message>
        <message>
            <source>Write one, or pick one from a case</source>
            <translation>编写一个，或从用例中选择</translation>
        </message>
        <message>
            <source>Write the Python expression to group by.</source>
            <translation>请写出用于分组的 Python 表达式。</translation>
        </message>
        <message>
            <source>Write the database as a URL: postgresql://USER@HOST:PORT/NAME.</source>
            <translation>请将数据库写成 URL：postgresql://USER@HOST:PORT/NAME。</translation>
        </message>
        <message>
            <source>Write what the model gets as the tool’s result.</source>
            <translation>请填写模型将作为工具结果收到的内容。</translation>
        </message>
        <message>
            <source>Write {place} where the file's name goes.</source>
            <translation>请在文件名的位置写上 {place}。</translation>
        </message>
        <message>
            <source>Writing {file}…</source>
            <translation>正在写入 {file}…</translation>
        </message>
        <message>
            <source>Wrote {file}. Its thread ids: {ids}.</source>
            <translation>已写入 {file}。其中的会话 ID：{ids}。</translation>
        </message>
        <message>
            <source>Wrote {key}</source>
            <translation>写入了 {key}</translation>
        </message>
        <message>
            <source>Yes</source>
            <translation>是</translation>
        </message>
        <message>
            <source>Your code as it is, with its dependencies and an HTTP server that keeps threads in SQLite, PostgreSQL, Redis or Valkey. Keys and runs stay here.</source>
            <translation>你的代码原样保留，附带其依赖和一个 HTTP 服务器，会话保存在 SQLite、PostgreSQL、Redis 或 Valkey 中。密钥和运行记录留在本机。</translation>
        </message>
        <message>
            <source>Your editor</source>
            <translation>你的编辑器</translation>
        </message>
        <message>
            <source>Your editor…</source>
            <translation>你的编辑器…</translation>
        </message>
        <message>
            <source>Your edits and the file on disk</source>
            <translation>你的编辑与磁盘上的文件</translation>
        </message>
        <message>
            <source>Your environment overrides what langgraph.json sets for: {names}.</source>
            <translation>你的环境变量覆盖了 langgraph.json 对以下变量的设置：{names}。</translation>
        </message>
        <message>
            <source>Your expression changed “{key}”.</source>
            <translation>你的表达式更改了“{key}”。</translation>
        </message>
        <message>
            <source>Your own function returns a route's label, a list of labels, or Sends.</source>
            <translation>由你自己的函数返回路由标签、标签列表或 Send。</translation>
        </message>
        <message>
            <source>Your own function. It gets the state and returns the keys to change.</source>
            <translation>你自己的函数。它接收状态，返回要修改的键。</translation>
        </message>
        <message>
            <source>Your own function. The model sees its docstring and its typed parameters.</source>
            <translation>你自己的函数。模型能看到它的文档字符串和带类型的参数。</translation>
        </message>
        <message>
            <source>Your own prices, in US dollars for a million tokens, replace the listed ones.</source>
            <translation>你自己的价格（每百万 token 的美元数）会取代公布的价格。</translation>
        </message>
        <message>
            <source>Zoom</source>
            <translation>缩放</translation>
        </message>
        <message>
            <source>Zoom in</source>
            <translation>放大</translation>
        </message>
        <message>
            <source>Zoom out</source>
            <translation>缩小</translation>
        </message>
        <message>
            <source>`StateGraph` and `CompiledStateGraph` from langgraph.graph.state</source>
            <translation>langgraph.graph.state 中的 `StateGraph` 和 `CompiledStateGraph`</translation>
        </message>
        <message>
            <source>`from` must name nodes, as in ["a", "b"].</source>
            <translation>`from` 必须给出节点名称，例如 ["a", "b"]。</translation>
        </message>
        <message>
            <source>`kind` cannot be “{kind}” here. Use {allowed}, or leave it out.</source>
            <translation>这里的 `kind` 不能是“{kind}”。请使用 {allowed}，或省略它。</translation>
        </message>
        <message>
            <source>`then` was removed. Add an edge from each target to that node.</source>
            <translation>`then` 已被移除。请从每个目标向该节点添加一条边。</translation>
        </message>
        <message>
            <source>`{call}` ignores `{name}=`.</source>
            <translation>`{call}` 会忽略 `{name}=`。</translation>
        </message>
        <message>
            <source>`{call}` is given `{name}` twice. Remove one.</source>
            <translation>`{call}` 收到了两次 `{name}`。请删除一个。</translation>
        </message>
        <message>
            <source>`{call}` needs `{name}`. Add it.</source>
            <translation>`{call}` 需要 `{name}`。请添加它。</translation>
        </message>
        <message>
            <source>`{call}` takes at most {most} arguments without a name, and is given {count}.</source>
            <translation>`{call}` 最多接受 {most} 个位置参数，但收到了 {count} 个。</translation>
        </message>
        <message>
            <source>`{call}` takes no `{name}=`.</source>
            <translation>`{call}` 不接受 `{name}=`。</translation>
        </message>
        <message>
            <source>`{function}` as “{node}”</source>
            <translation>作为“{node}”的 `{function}`</translation>
        </message>
        <message>
            <source>`{function}` is the last function in {part}, so it is the one that gets the state. Move it above the function that calls it.</source>
            <translation>`{function}` 是{part}中的最后一个函数，因此由它接收状态。请将它移到调用它的函数上方。</translation>
        </message>
        <message>
            <source>`{key}` is missing.</source>
            <translation>缺少 `{key}`。</translation>
        </message>
        <message>
            <source>`{key}` must be a list. Write each as [[{key}]], with two brackets.</source>
            <translation>`{key}` 必须是列表。请将每一项写成带两层方括号的 [[{key}]]。</translation>
        </message>
        <message>
            <source>`{key}` must be {shape}, in numbers within ±{limit}.</source>
            <translation>`{key}` 必须是 {shape}，数值在 ±{limit} 以内。</translation>
        </message>
        <message>
            <source>`{key}` must be {wanted}.</source>
            <translation>`{key}` 必须是{wanted}。</translation>
        </message>
        <message>
            <source>`{name}` from {module}</source>
            <translation>{module} 中的 `{name}`</translation>
        </message>
        <message>
            <source>`{old}=` is out of date. Write `{new}=`.</source>
            <translation>`{old}=` 已过时。请写 `{new}=`。</translation>
        </message>
        <message>
            <source>`{old}` is deprecated. Use {new}.</source>
            <translation>`{old}` 已弃用。请使用 {new}。</translation>
        </message>
        <message>
            <source>`{old}` was removed. Use {new}.</source>
            <translation>`{old}` 已被移除。请使用 {new}。</translation>
        </message>
        <message>
            <source>a JSON object</source>
            <translation>JSON 对象</translation>
        </message>
        <message>
            <source>a TypedDict has none</source>
            <translation>TypedDict 没有默认值</translation>
        </message>
        <message>
            <source>a call to the model {model}</source>
            <translation>对模型 {model} 的调用</translation>
        </message>
        <message>
            <source>a call to the tool {tool}</source>
            <translation>对工具 {tool} 的调用</translation>
        </message>
        <message>
            <source>a case is a JSON object, such as {"input": "Hello"}</source>
            <translation>用例是一个 JSON 对象，例如 {"input": "Hello"}</translation>
        </message>
        <message>
            <source>a checkpointer, or langchain_classic.memory</source>
            <translation>检查点存储器，或 langchain_classic.memory</translation>
        </message>
        <message>
            <source>a dict</source>
            <translation>字典</translation>
        </message>
        <message>
            <source>a key with a reducer starts empty</source>
            <translation>带归并函数的键初始为空</translation>
        </message>
        <message>
            <source>a list</source>
            <translation>列表</translation>
        </message>
        <message>
            <source>a list of names</source>
            <translation>名称列表</translation>
        </message>
        <message>
            <source>a list of tables</source>
            <translation>表的列表</translation>
        </message>
        <message>
            <source>a message, or a JSON object</source>
            <translation>一条消息，或 JSON 对象</translation>
        </message>
        <message>
            <source>a name in it is worked out when the program runs</source>
            <translation>其中有名称要到程序运行时才能确定</translation>
        </message>
        <message>
            <source>a number</source>
            <translation>数字</translation>
        </message>
        <message>
            <source>a path is a list of nodes, as in ["agent", "...", "refund"]</source>
            <translation>路径是节点的列表，例如 ["agent", "...", "refund"]</translation>
        </message>
        <message>
            <source>a person reviews {key}</source>
            <translation>由人审阅 {key}</translation>
        </message>
        <message>
            <source>a pin looks like {"name": "search", "value": "…"} or {"name": "search", "fail": 429}</source>
            <translation>固定项的形式为 {"name": "search", "value": "…"} 或 {"name": "search", "fail": 429}</translation>
        </message>
        <message>
            <source>a project file starts with the line `format = {format}`. Add or correct it.</source>
            <translation>项目文件应以 `format = {format}` 这一行开头。请添加或更正。</translation>
        </message>
        <message>
            <source>a request ({name})</source>
            <translation>请求（{name}）</translation>
        </message>
        <message>
            <source>a request for the tools of an MCP server</source>
            <translation>对 MCP 服务器工具列表的请求</translation>
        </message>
        <message>
            <source>a run pauses after this many steps</source>
            <translation>运行到这么多步后暂停</translation>
        </message>
        <message>
            <source>a run will tell its tools</source>
            <translation>其工具运行后可知</translation>
        </message>
        <message>
            <source>a status is one of {statuses}, not “{value}”</source>
            <translation>状态应为 {statuses} 之一，而不是“{value}”</translation>
        </message>
        <message>
            <source>a subgraph needs a name.</source>
            <translation>子图需要名称。</translation>
        </message>
        <message>
            <source>a table</source>
            <translation>表</translation>
        </message>
        <message>
            <source>a whole number</source>
            <translation>整数</translation>
        </message>
        <message>
            <source>a {type} is kept only while the runner lives</source>
            <translation>{type} 只在运行进程存活期间保留</translation>
        </message>
        <message>
            <source>above {n} messages</source>
            <translation>超过 {n} 条消息</translation>
        </message>
        <message>
            <source>above {n} tokens</source>
            <translation>超过 {n} token</translation>
        </message>
        <message>
            <source>above {share} full</source>
            <translation>占用超过 {share}</translation>
        </message>
        <message>
            <source>added</source>
            <translation>新增</translation>
        </message>
        <message>
            <source>agent, {tools}</source>
            <translation>智能体，{tools}</translation>
        </message>
        <message>
            <source>an edit looks like {example}</source>
            <translation>编辑的写法形如 {example}</translation>
        </message>
        <message>
            <source>an expectation has exactly one of {kinds}</source>
            <translation>一条预期必须恰好含有 {kinds} 之一</translation>
        </message>
        <message>
            <source>an expectation looks like {"contains": "text"}</source>
            <translation>预期的写法形如 {"contains": "text"}</translation>
        </message>
        <message>
            <source>an unknown cost</source>
            <translation>费用未知</translation>
        </message>
        <message>
            <source>an untracked value is not stored</source>
            <translation>未跟踪的值不会被存储</translation>
        </message>
        <message>
            <source>and also</source>
            <translation>并且</translation>
        </message>
        <message>
            <source>and {n} more</source>
            <translation>另有 {n} 项</translation>
        </message>
        <message>
            <source>answered</source>
            <translation>已作答</translation>
        </message>
        <message>
            <source>any address in {url}</source>
            <translation>{url} 中的任意地址</translation>
        </message>
        <message>
            <source>any node</source>
            <translation>任意节点</translation>
        </message>
        <message>
            <source>approval</source>
            <translation>审批</translation>
        </message>
        <message>
            <source>approved or refused</source>
            <translation>批准或拒绝</translation>
        </message>
        <message>
            <source>as it was loaded</source>
            <translation>加载时的样子</translation>
        </message>
        <message>
            <source>asks a person</source>
            <translation>询问用户</translation>
        </message>
        <message>
            <source>asks for {key}</source>
            <translation>询问 {key}</translation>
        </message>
        <message>
            <source>at {count} tokens</source>
            <translation>达到 {count} token 时</translation>
        </message>
        <message>
            <source>beside other input keys, say which key “input” is for: input.KEY</source>
            <translation>有其他输入键时，请说明“input”对应哪个键：input.KEY</translation>
        </message>
        <message>
            <source>branch</source>
            <translation>分支</translation>
        </message>
        <message>
            <source>branch {n}</source>
            <translation>分支 {n}</translation>
        </message>
        <message>
            <source>breakpoint() in {function}</source>
            <translation>{function} 中的 breakpoint()</translation>
        </message>
        <message>
            <source>built in</source>
            <translation>内置</translation>
        </message>
        <message>
            <source>by</source>
            <translation>评判者</translation>
        </message>
        <message>
            <source>by {nodes}</source>
            <translation>由 {nodes} 写入</translation>
        </message>
        <message>
            <source>cached</source>
            <translation>已缓存</translation>
        </message>
        <message>
            <source>calculator</source>
            <translation>计算器</translation>
        </message>
        <message>
            <source>changed</source>
            <translation>已更改</translation>
        </message>
        <message>
            <source>changed in place</source>
            <translation>被原地修改</translation>
        </message>
        <message>
            <source>changed the state</source>
            <translation>修改了状态</translation>
        </message>
        <message>
            <source>changed {parts}</source>
            <translation>修改了{parts}</translation>
        </message>
        <message>
            <source>changed, {time}</source>
            <translation>已修改，{time}</translation>
        </message>
        <message>
            <source>chosen by {model}</source>
            <translation>由 {model} 选择</translation>
        </message>
        <message>
            <source>class</source>
            <translation>类</translation>
        </message>
        <message>
            <source>cost unknown</source>
            <translation>费用未知</translation>
        </message>
        <message>
            <source>cut short</source>
            <translation>被截断</translation>
        </message>
        <message>
            <source>debugpy cannot listen on port {port}: {error}. Choose another.</source>
            <translation>debugpy 无法监听端口 {port}：{error}。请另选一个。</translation>
        </message>
        <message>
            <source>decided here</source>
            <translation>在此决定</translation>
        </message>
        <message>
            <source>default</source>
            <translation>默认值</translation>
        </message>
        <message>
            <source>default: {value}</source>
            <translation>默认值：{value}</translation>
        </message>
        <message>
            <source>does not contain</source>
            <translation>不包含</translation>
        </message>
        <message>
            <source>done</source>
            <translation>完成</translation>
        </message>
        <message>
            <source>each {item} in {list}</source>
            <translation>{list} 中的每个 {item}</translation>
        </message>
        <message>
            <source>edges</source>
            <translation>条边</translation>
        </message>
        <message>
            <source>edited by you</source>
            <translation>由你编辑</translation>
        </message>
        <message>
            <source>edited {keys}</source>
            <translation>编辑了 {keys}</translation>
        </message>
        <message>
            <source>empty reply</source>
            <translation>空回复</translation>
        </message>
        <message>
            <source>errors: {n}</source>
            <translation>错误：{n}</translation>
        </message>
        <message>
            <source>every output contains the empty text, so that would test nothing</source>
            <translation>任何输出都包含空文本，所以这测不出任何东西</translation>
        </message>
        <message>
            <source>failed</source>
            <translation>失败</translation>
        </message>
        <message>
            <source>first run</source>
            <translation>首次运行</translation>
        </message>
        <message>
            <source>first token {time}</source>
            <translation>首个 token {time}</translation>
        </message>
        <message>
            <source>for each</source>
            <translation>逐项</translation>
        </message>
        <message>
            <source>fork</source>
            <translation>分叉</translation>
        </message>
        <message>
            <source>found by itself if empty</source>
            <translation>留空则自动查找</translation>
        </message>
        <message>
            <source>from the cache</source>
            <translation>来自缓存</translation>
        </message>
        <message>
            <source>from the library</source>
            <translation>来自库</translation>
        </message>
        <message>
            <source>go to</source>
            <translation>跳转</translation>
        </message>
        <message>
            <source>hands over</source>
            <translation>交接</translation>
        </message>
        <message>
            <source>in</source>
            <translation>位于</translation>
        </message>
        <message>
            <source>in progress</source>
            <translation>进行中</translation>
        </message>
        <message>
            <source>input</source>
            <translation>输入</translation>
        </message>
        <message>
            <source>is</source>
            <translation>等于</translation>
        </message>
        <message>
            <source>is added to the old one (add)</source>
            <translation>累加到旧值（add）</translation>
        </message>
        <message>
            <source>is appended as messages (add_messages)</source>
            <translation>作为消息追加（add_messages）</translation>
        </message>
        <message>
            <source>is at least</source>
            <translation>不小于</translation>
        </message>
        <message>
            <source>is at most</source>
            <translation>不大于</translation>
        </message>
        <message>
            <source>is false or empty</source>
            <translation>为假或为空</translation>
        </message>
        <message>
            <source>is less than</source>
            <translation>小于</translation>
        </message>
        <message>
            <source>is merged by {function}</source>
            <translation>由 {function} 合并</translation>
        </message>
        <message>
            <source>is more than</source>
            <translation>大于</translation>
        </message>
        <message>
            <source>is not</source>
            <translation>不等于</translation>
        </message>
        <message>
            <source>is true or not empty</source>
            <translation>为真或非空</translation>
        </message>
        <message>
            <source>it depends on `{condition}`</source>
            <translation>它取决于 `{condition}`</translation>
        </message>
        <message>
            <source>it happens while the graph runs</source>
            <translation>它发生在图运行期间</translation>
        </message>
        <message>
            <source>it has format {number}, and this version reads format {format}. Install a newer StateGraph Studio to open it.</source>
            <translation>它的格式为 {number}，而此版本读取格式 {format}。请安装更新的 StateGraph Studio 来打开它。</translation>
        </message>
        <message>
            <source>it has more than {limit} lines and values. Move data to files beside it.</source>
            <translation>它的行和值超过 {limit} 个。请把数据移到旁边的文件中。</translation>
        </message>
        <message>
            <source>it has more than {limit} {parts}. Split it into several projects.</source>
            <translation>它有超过 {limit} {parts}。请拆分为多个项目。</translation>
        </message>
        <message>
            <source>it holds the checkpoints of runs</source>
            <translation>它保存着运行的检查点</translation>
        </message>
        <message>
            <source>it is hidden</source>
            <translation>它是隐藏的</translation>
        </message>
        <message>
            <source>it is nested too deeply</source>
            <translation>它嵌套过深</translation>
        </message>
        <message>
            <source>it is not saved</source>
            <translation>它尚未保存</translation>
        </message>
        <message>
            <source>it looks like a secret</source>
            <translation>它看起来像机密</translation>
        </message>
        <message>
            <source>it nests subgraphs more than {limit} deep.</source>
            <translation>它的子图嵌套超过 {limit} 层。</translation>
        </message>
        <message>
            <source>it nests values more than {limit} deep.</source>
            <translation>它的值嵌套超过 {limit} 层。</translation>
        </message>
        <message>
            <source>it stands in a block at {where} that may be cut short</source>
            <translation>它位于 {where} 处一个可能提前结束的代码块中</translation>
        </message>
        <message>
            <source>its arguments are worked out when the program runs</source>
            <translation>它的参数要到程序运行时才能确定</translation>
        </message>
        <message>
            <source>its failed attempts ({count})</source>
            <translation>它失败的尝试（{count} 次）</translation>
        </message>
        <message>
            <source>its own model</source>
            <translation>它自己的模型</translation>
        </message>
        <message>
            <source>its package</source>
            <translation>它的包</translation>
        </message>
        <message>
            <source>its path map is worked out when the program runs</source>
            <translation>它的路径映射要到程序运行时才能确定</translation>
        </message>
        <message>
            <source>its reducer is not run here, so it shows its last snapshot and the changes</source>
            <translation>这里不会运行它的归并函数，因此显示的是最近的快照和此后的改动</translation>
        </message>
        <message>
            <source>its reducer is not run here, so it shows the items written to it, in order</source>
            <translation>这里不会运行它的归并函数，因此按顺序显示写入它的各项</translation>
        </message>
        <message>
            <source>its reducer is not run here, so it shows the latest write of each entry</source>
            <translation>这里不会运行它的归并函数，因此显示每个条目最近一次写入的值</translation>
        </message>
        <message>
            <source>its reducer is not run here, so its messages are combined as add_messages would</source>
            <translation>这里不会运行它的归并函数，因此它的消息按 add_messages 的方式合并</translation>
        </message>
        <message>
            <source>known heading</source>
            <translation>已知的列标题</translation>
        </message>
        <message>
            <source>langchain_classic.chains, from the package langchain-classic</source>
            <translation>langchain-classic 包中的 langchain_classic.chains</translation>
        </message>
        <message>
            <source>langchain_core.messages and langchain_core.documents</source>
            <translation>langchain_core.messages 和 langchain_core.documents</translation>
        </message>
        <message>
            <source>length of {key}</source>
            <translation>{key} 的长度</translation>
        </message>
        <message>
            <source>live</source>
            <translation>真实运行</translation>
        </message>
        <message>
            <source>look_up_order</source>
            <translation>look_up_order</translation>
        </message>
        <message>
            <source>made changes</source>
            <translation>做了修改</translation>
        </message>
        <message>
            <source>made to fail</source>
            <translation>强制失败</translation>
        </message>
        <message>
            <source>may need approval</source>
            <translation>可能需要批准</translation>
        </message>
        <message>
            <source>mean score {n}</source>
            <translation>平均分 {n}</translation>
        </message>
        <message>
            <source>median {time}</source>
            <translation>中位数 {time}</translation>
        </message>
        <message>
            <source>message {n} ({role})</source>
            <translation>第 {n} 条消息（{role}）</translation>
        </message>
        <message>
            <source>models are live</source>
            <translation>模型真实调用</translation>
        </message>
        <message>
            <source>name, or owner/name</source>
            <translation>名称，或 所有者/名称</translation>
        </message>
        <message>
            <source>needs approval</source>
            <translation>需要批准</translation>
        </message>
        <message>
            <source>new</source>
            <translation>新增</translation>
        </message>
        <message>
            <source>next</source>
            <translation>下一个</translation>
        </message>
        <message>
            <source>no graph</source>
            <translation>未选子图</translation>
        </message>
        <message>
            <source>no model</source>
            <translation>未选模型</translation>
        </message>
        <message>
            <source>no result</source>
            <translation>无结果</translation>
        </message>
        <message>
            <source>no row is a header. One column's heading must be one of: {inputs}</source>
            <translation>没有一行是表头。必须有一列的标题是以下之一：{inputs}</translation>
        </message>
        <message>
            <source>no tools yet</source>
            <translation>尚无工具</translation>
        </message>
        <message>
            <source>nodes</source>
            <translation>个节点</translation>
        </message>
        <message>
            <source>none</source>
            <translation>无</translation>
        </message>
        <message>
            <source>not</source>
            <translation>不</translation>
        </message>
        <message>
            <source>not run yet</source>
            <translation>尚未运行</translation>
        </message>
        <message>
            <source>not set</source>
            <translation>未设置</translation>
        </message>
        <message>
            <source>not stored with the run</source>
            <translation>不随运行存储</translation>
        </message>
        <message>
            <source>not sure</source>
            <translation>不确定</translation>
        </message>
        <message>
            <source>not {key}</source>
            <translation>非 {key}</translation>
        </message>
        <message>
            <source>nothing changed</source>
            <translation>没有变化</translation>
        </message>
        <message>
            <source>now</source>
            <translation>现在</translation>
        </message>
        <message>
            <source>now to {node}</source>
            <translation>当前通向 {node}</translation>
        </message>
        <message>
            <source>on the same thread, in order, as JSON</source>
            <translation>在同一会话上，按顺序，JSON 格式</translation>
        </message>
        <message>
            <source>one of {choices}</source>
            <translation>{choices} 之一</translation>
        </message>
        <message>
            <source>only here</source>
            <translation>仅此处有</translation>
        </message>
        <message>
            <source>only “python” and “judge” give a score for “at_least”</source>
            <translation>只有“python”和“judge”能为“at_least”给出分数</translation>
        </message>
        <message>
            <source>or else</source>
            <translation>或者</translation>
        </message>
        <message>
            <source>order of the routes of {node}</source>
            <translation>{node} 的路由顺序</translation>
        </message>
        <message>
            <source>outside nodes</source>
            <translation>节点之外</translation>
        </message>
        <message>
            <source>part of an expectation</source>
            <translation>预期的组成部分</translation>
        </message>
        <message>
            <source>partly from an earlier run</source>
            <translation>部分来自较早的运行</translation>
        </message>
        <message>
            <source>paused</source>
            <translation>已暂停</translation>
        </message>
        <message>
            <source>pinned</source>
            <translation>已固定</translation>
        </message>
        <message>
            <source>pydantic model</source>
            <translation>pydantic 模型</translation>
        </message>
        <message>
            <source>reads</source>
            <translation>读取</translation>
        </message>
        <message>
            <source>reads and writes</source>
            <translation>读写</translation>
        </message>
        <message>
            <source>reads the run's context</source>
            <translation>读取运行的上下文</translation>
        </message>
        <message>
            <source>reads {file}</source>
            <translation>读取 {file}</translation>
        </message>
        <message>
            <source>recalls for {user}</source>
            <translation>为 {user} 回忆</translation>
        </message>
        <message>
            <source>recorded</source>
            <translation>使用录制</translation>
        </message>
        <message>
            <source>reducer</source>
            <translation>归并函数</translation>
        </message>
        <message>
            <source>refused</source>
            <translation>已拒绝</translation>
        </message>
        <message>
            <source>rejected</source>
            <translation>已拒绝</translation>
        </message>
        <message>
            <source>removed</source>
            <translation>已移除</translation>
        </message>
        <message>
            <source>replaces the old one</source>
            <translation>替换旧值</translation>
        </message>
        <message>
            <source>replayed</source>
            <translation>已重放</translation>
        </message>
        <message>
            <source>required</source>
            <translation>必填</translation>
        </message>
        <message>
            <source>result</source>
            <translation>结果</translation>
        </message>
        <message>
            <source>router after {node}</source>
            <translation>{node} 之后的路由器</translation>
        </message>
        <message>
            <source>router of {node}</source>
            <translation>{node} 的路由器</translation>
        </message>
        <message>
            <source>ruff could not format the code: {error}</source>
            <translation>ruff 无法格式化代码：{error}</translation>
        </message>
        <message>
            <source>running</source>
            <translation>运行中</translation>
        </message>
        <message>
            <source>saved with the case</source>
            <translation>随用例保存</translation>
        </message>
        <message>
            <source>saves for {user}</source>
            <translation>为 {user} 保存</translation>
        </message>
        <message>
            <source>scripted</source>
            <translation>脚本模型</translation>
        </message>
        <message>
            <source>seen in a run</source>
            <translation>运行中所见</translation>
        </message>
        <message>
            <source>sets nothing</source>
            <translation>不设置任何值</translation>
        </message>
        <message>
            <source>sets {keys}</source>
            <translation>设置 {keys}</translation>
        </message>
        <message>
            <source>shared code</source>
            <translation>共享代码</translation>
        </message>
        <message>
            <source>state</source>
            <translation>状态</translation>
        </message>
        <message>
            <source>state edited</source>
            <translation>状态已编辑</translation>
        </message>
        <message>
            <source>step</source>
            <translation>步</translation>
        </message>
        <message>
            <source>stopped</source>
            <translation>已停止</translation>
        </message>
        <message>
            <source>sub-agent</source>
            <translation>子智能体</translation>
        </message>
        <message>
            <source>subgraph</source>
            <translation>子图</translation>
        </message>
        <message>
            <source>subgraphs</source>
            <translation>个子图</translation>
        </message>
        <message>
            <source>targets unknown</source>
            <translation>去向未知</translation>
        </message>
        <message>
            <source>task</source>
            <translation>任务</translation>
        </message>
        <message>
            <source>text</source>
            <translation>文本</translation>
        </message>
        <message>
            <source>text in quotes</source>
            <translation>带引号的文本</translation>
        </message>
        <message>
            <source>the arguments</source>
            <translation>参数</translation>
        </message>
        <message>
            <source>the builder is handed to code that cannot be read</source>
            <translation>构建器被交给了无法读取的代码</translation>
        </message>
        <message>
            <source>the code at {where} runs only when something asks for its result</source>
            <translation>{where} 处的代码只在其结果被请求时才运行</translation>
        </message>
        <message>
            <source>the edge from “{source}” to “{target}”</source>
            <translation>从“{source}”到“{target}”的边</translation>
        </message>
        <message>
            <source>the end of the graph that {tool} runs</source>
            <translation>{tool} 所运行的图的结尾</translation>
        </message>
        <message>
            <source>the graph</source>
            <translation>该图</translation>
        </message>
        <message>
            <source>the graph “{name}”</source>
            <translation>图“{name}”</translation>
        </message>
        <message>
            <source>the key “{key}”</source>
            <translation>键“{key}”</translation>
        </message>
        <message>
            <source>the loop at {where} changes its list</source>
            <translation>{where} 处的循环会改变它的列表</translation>
        </message>
        <message>
            <source>the messages</source>
            <translation>消息</translation>
        </message>
        <message>
            <source>the model</source>
            <translation>模型</translation>
        </message>
        <message>
            <source>the model “{model}”</source>
            <translation>模型“{model}”</translation>
        </message>
        <message>
            <source>the node “{node}”</source>
            <translation>节点“{node}”</translation>
        </message>
        <message>
            <source>the output</source>
            <translation>输出</translation>
        </message>
        <message>
            <source>the parent's node</source>
            <translation>父图的节点</translation>
        </message>
        <message>
            <source>the prompt</source>
            <translation>提示词</translation>
        </message>
        <message>
            <source>the route “{route}” of “{node}”</source>
            <translation>“{node}”的路由“{route}”</translation>
        </message>
        <message>
            <source>the router of “{node}”</source>
            <translation>“{node}”的路由器</translation>
        </message>
        <message>
            <source>the settings</source>
            <translation>设置</translation>
        </message>
        <message>
            <source>the tool</source>
            <translation>工具</translation>
        </message>
        <message>
            <source>the tool “{tool}”</source>
            <translation>工具“{tool}”</translation>
        </message>
        <message>
            <source>the tools</source>
            <translation>工具列表</translation>
        </message>
        <message>
            <source>the usual judge</source>
            <translation>默认的评判模型</translation>
        </message>
        <message>
            <source>there are {count} columns, and the limit is {most}</source>
            <translation>共有 {count} 列，而上限是 {most}</translation>
        </message>
        <message>
            <source>there is already a kind called “{kind}”</source>
            <translation>已有名为“{kind}”的种类</translation>
        </message>
        <message>
            <source>this case has no input. Give it one, or remove it</source>
            <translation>这个用例没有输入。请给它一个输入，或将其删除</translation>
        </message>
        <message>
            <source>this is nested too deeply</source>
            <translation>这里嵌套过深</translation>
        </message>
        <message>
            <source>this is not valid JSON: {error}, column {column}</source>
            <translation>这不是有效的 JSON：{error}，第 {column} 列</translation>
        </message>
        <message>
            <source>this must be a table, as in { key = value }.</source>
            <translation>这里必须是表，例如 { key = value }。</translation>
        </message>
        <message>
            <source>thread</source>
            <translation>会话</translation>
        </message>
        <message>
            <source>time</source>
            <translation>时间</translation>
        </message>
        <message>
            <source>to do</source>
            <translation>待办</translation>
        </message>
        <message>
            <source>to its questions, in order</source>
            <translation>按顺序回答它的提问</translation>
        </message>
        <message>
            <source>to {node}</source>
            <translation>交给 {node}</translation>
        </message>
        <message>
            <source>tokens not reported</source>
            <translation>未报告 token 数</translation>
        </message>
        <message>
            <source>tool calls</source>
            <translation>工具调用</translation>
        </message>
        <message>
            <source>tool error</source>
            <translation>工具错误</translation>
        </message>
        <message>
            <source>tools not listed</source>
            <translation>未列出工具</translation>
        </message>
        <message>
            <source>top {count} from {folder}</source>
            <translation>{folder} 中的前 {count} 条</translation>
        </message>
        <message>
            <source>true or false</source>
            <translation>true 或 false</translation>
        </message>
        <message>
            <source>try {n}</source>
            <translation>第 {n} 次尝试</translation>
        </message>
        <message>
            <source>two headings give “{part}”. Put # before one of them</source>
            <translation>有两个列标题都给出“{part}”。请在其中一个前面加上 #</translation>
        </message>
        <message>
            <source>type</source>
            <translation>类型</translation>
        </message>
        <message>
            <source>unfinished</source>
            <translation>未完成</translation>
        </message>
        <message>
            <source>unknown</source>
            <translation>未知</translation>
        </message>
        <message>
            <source>unknown tokens</source>
            <translation>token 数未知</translation>
        </message>
        <message>
            <source>up to {n}</source>
            <translation>最多 {n}</translation>
        </message>
        <message>
            <source>up to {rounds}, by a rule</source>
            <translation>最多 {rounds}，按规则</translation>
        </message>
        <message>
            <source>up to {rounds}, by {key}</source>
            <translation>最多 {rounds}，按 {key}</translation>
        </message>
        <message>
            <source>version {name}</source>
            <translation>版本 {name}</translation>
        </message>
        <message>
            <source>wait for all</source>
            <translation>等待全部</translation>
        </message>
        <message>
            <source>waiting</source>
            <translation>等待中</translation>
        </message>
        <message>
            <source>was {value}</source>
            <translation>原为 {value}</translation>
        </message>
        <message>
            <source>what the statement at {where} adds</source>
            <translation>{where} 处的语句所添加的内容</translation>
        </message>
        <message>
            <source>which function is called at {where} depends on the run</source>
            <translation>{where} 处调用哪个函数取决于运行情况</translation>
        </message>
        <message>
            <source>with</source>
            <translation>参数</translation>
        </message>
        <message>
            <source>writes</source>
            <translation>写入</translation>
        </message>
        <message>
            <source>writes {keys}</source>
            <translation>写入 {keys}</translation>
        </message>
        <message>
            <source>writing…</source>
            <translation>正在输出…</translation>
        </message>
        <message>
            <source>{agent} wants to call</source>
            <translation>{agent} 想要调用</translation>
        </message>
        <message>
            <source>{breakpoint}: {why}</source>
            <translation>{breakpoint}：{why}</translation>
        </message>
        <message>
            <source>{called} needs the argument “{name}”. Give the call as the entry, as in file.py:{called}({name}=…).</source>
            <translation>{called} 需要参数“{name}”。请将调用写成入口，例如 file.py:{called}({name}=…)。</translation>
        </message>
        <message>
            <source>{call} ({count} times)</source>
            <translation>{call}（{count} 次）</translation>
        </message>
        <message>
            <source>{cause} A subgraph has one way in and one way out, so select more or fewer nodes.</source>
            <translation>{cause}子图只有一个入口和一个出口，请多选或少选一些节点。</translation>
        </message>
        <message>
            <source>{chain} → {key}</source>
            <translation>{chain} → {key}</translation>
        </message>
        <message>
            <source>{code}: {problem}</source>
            <translation>{code}：{problem}</translation>
        </message>
        <message>
            <source>{condition} is true</source>
            <translation>{condition} 为真</translation>
        </message>
        <message>
            <source>{copy} differs from the project's {file}. Remove it, or export to another folder.</source>
            <translation>{copy} 与项目的 {file} 不同。请删除它，或导出到另一个文件夹。</translation>
        </message>
        <message>
            <source>{count} handoffs</source>
            <translation>{count} 个交接</translation>
        </message>
        <message>
            <source>{count} nodes</source>
            <translation>{count} 个节点</translation>
        </message>
        <message>
            <source>{count} of {runs}</source>
            <translation>{runs} 次中的 {count} 次</translation>
        </message>
        <message>
            <source>{count} other calls</source>
            <translation>另外 {count} 次调用</translation>
        </message>
        <message>
            <source>{count} problems</source>
            <translation>{count} 个问题</translation>
        </message>
        <message>
            <source>{count} rounds</source>
            <translation>{count} 轮</translation>
        </message>
        <message>
            <source>{count} routes of “{name}” are called “{label}”. Give each its own label.</source>
            <translation>“{name}”有 {count} 条路由都叫“{label}”。请给每条路由各自的标签。</translation>
        </message>
        <message>
            <source>{count} rules</source>
            <translation>{count} 条规则</translation>
        </message>
        <message>
            <source>{count} selected</source>
            <translation>已选择 {count} 项</translation>
        </message>
        <message>
            <source>{count} tools</source>
            <translation>{count} 个工具</translation>
        </message>
        <message>
            <source>{database} holds a damaged checkpoint ({cause}).</source>
            <translation>{database} 含有损坏的检查点（{cause}）。</translation>
        </message>
        <message>
            <source>{done} of at most {runs} reruns</source>
            <translation>已重跑 {done} 次，最多 {runs} 次</translation>
        </message>
        <message>
            <source>{entry} needs arguments. Open the graph with them written in place of the dots, as in {file}:{example}.</source>
            <translation>{entry} 需要参数。请用这些参数代替省略号来打开图，例如 {file}:{example}。</translation>
        </message>
        <message>
            <source>{error} The canvas shows the last good version.</source>
            <translation>{error} 画布显示的是最后一个正常的版本。</translation>
        </message>
        <message>
            <source>{error} The question stays open.</source>
            <translation>{error}该问题仍等待回答。</translation>
        </message>
        <message>
            <source>{error} Write input.KEY for a key of the input. Put # before a heading to leave its column out</source>
            <translation>{error} 输入的键请写作 input.KEY。在标题前加 # 可忽略该列</translation>
        </message>
        <message>
            <source>{field}: {fault}</source>
            <translation>{field}：{fault}</translation>
        </message>
        <message>
            <source>{file} cannot be attached. A PNG, JPEG, GIF, WebP or PDF file may have {largest} MB, and a text file {text} MB.</source>
            <translation>无法附加 {file}。PNG、JPEG、GIF、WebP 或 PDF 文件最大 {largest} MB，文本文件最大 {text} MB。</translation>
        </message>
        <message>
            <source>{file} cannot be attached. It is not text, nor a PNG, JPEG, GIF, WebP or PDF file.</source>
            <translation>无法附加 {file}。它既不是文本，也不是 PNG、JPEG、GIF、WebP 或 PDF 文件。</translation>
        </message>
        <message>
            <source>{file} cannot be read as Python: {error}.</source>
            <translation>无法将 {file} 作为 Python 读取：{error}。</translation>
        </message>
        <message>
            <source>{file} cannot be read: {cause}.</source>
            <translation>无法读取 {file}：{cause}。</translation>
        </message>
        <message>
            <source>{file} cannot be read: {error}.</source>
            <translation>无法读取 {file}：{error}。</translation>
        </message>
        <message>
            <source>{file} cannot be written: {cause}.</source>
            <translation>无法写入 {file}：{cause}。</translation>
        </message>
        <message>
            <source>{file} defines no “{entry}”.</source>
            <translation>{file} 没有定义“{entry}”。</translation>
        </message>
        <message>
            <source>{file} defines no “{name}”.</source>
            <translation>{file} 没有定义“{name}”。</translation>
        </message>
        <message>
            <source>{file} does not define “{name}”. Import it first.</source>
            <translation>{file} 没有定义“{name}”。请先导入它。</translation>
        </message>
        <message>
            <source>{file} has format {found}, and this release reads format {format}. Upgrade StateGraph Studio.</source>
            <translation>{file} 的格式为 {found}，而此版本读取格式 {format}。请升级 StateGraph Studio。</translation>
        </message>
        <message>
            <source>{file} has just changed. Export again.</source>
            <translation>{file} 刚刚被更改。请重新导出。</translation>
        </message>
        <message>
            <source>{file} has no code at cell {cell}, line {line}. Text cells count too.</source>
            <translation>{file} 的单元格 {cell} 第 {line} 行没有代码。文本单元格也计入编号。</translation>
        </message>
        <message>
            <source>{file} has options, paths or logins, which are left out. Add what they install to the package's pyproject.toml.</source>
            <translation>{file} 含有选项、路径或登录信息，已被略去。请把它们安装的内容加入该包的 pyproject.toml。</translation>
        </message>
        <message>
            <source>{file} has over {most} lines of code. Move some to a module.</source>
            <translation>{file} 的代码超过 {most} 行。请将一部分移到模块中。</translation>
        </message>
        <message>
            <source>{file} has over {most} million pixels. Make it smaller.</source>
            <translation>{file} 超过 {most} 百万像素。请将它缩小。</translation>
        </message>
        <message>
            <source>{file} has over {most} statements outside functions, or is too deeply nested. Move some to a module.</source>
            <translation>{file} 在函数之外的语句超过 {most} 条，或嵌套过深。请将一部分移到模块中。</translation>
        </message>
        <message>
            <source>{file} has over {size} MB of code. Move data to files beside it.</source>
            <translation>{file} 的代码超过 {size} MB。请把数据移到旁边的文件中。</translation>
        </message>
        <message>
            <source>{file} has several graphs. Name one, as in {file}:{graphs}: {graphs2}.</source>
            <translation>{file} 中有多个图。请指定一个，例如 {file}:{graphs}。可选：{graphs2}。</translation>
        </message>
        <message>
            <source>{file} holds a NUL character. Save it as UTF-8 text.</source>
            <translation>{file} 含有 NUL 字符。请将它保存为 UTF-8 文本。</translation>
        </message>
        <message>
            <source>{file} holds too much: the limit is {rows} rows of cases, and {values} cells or values in all. Split it.</source>
            <translation>{file} 的内容过多：上限是 {rows} 行用例，总共 {values} 个单元格或值。请拆分它。</translation>
        </message>
        <message>
            <source>{file} is a damaged image.</source>
            <translation>{file} 是已损坏的图片。</translation>
        </message>
        <message>
            <source>{file} is another version, and was left as it is. Choose an empty folder.</source>
            <translation>{file} 是另一个版本，已保持原样。请选择一个空文件夹。</translation>
        </message>
        <message>
            <source>{file} is damaged or incomplete. Ask for it again.</source>
            <translation>{file} 已损坏或不完整。请重新索取。</translation>
        </message>
        <message>
            <source>{file} is damaged, or unpacks to over {largest} MB.</source>
            <translation>{file} 已损坏，或解压后超过 {largest} MB。</translation>
        </message>
        <message>
            <source>{file} is damaged. Ask for it again.</source>
            <translation>{file} 已损坏。请重新索取。</translation>
        </message>
        <message>
            <source>{file} is damaged. Record the run again.</source>
            <translation>{file} 已损坏。请重新录制该运行。</translation>
        </message>
        <message>
            <source>{file} is empty.</source>
            <translation>{file} 是空的。</translation>
        </message>
        <message>
            <source>{file} is in {language}, not Python.</source>
            <translation>{file} 使用的是 {language}，不是 Python。</translation>
        </message>
        <message>
            <source>{file} is larger than {size} MB. Clear its outputs.</source>
            <translation>{file} 超过 {size} MB。请清除其输出。</translation>
        </message>
        <message>
            <source>{file} is larger than {size} MB. Move data to files beside it.</source>
            <translation>{file} 大于 {size} MB。请将数据移到它旁边的文件中。</translation>
        </message>
        <message>
            <source>{file} is larger than {size} MB. Split it up.</source>
            <translation>{file} 大于 {size} MB。请将其拆分。</translation>
        </message>
        <message>
            <source>{file} is left out, as {reason}.</source>
            <translation>{file} 未被包含，原因：{reason}。</translation>
        </message>
        <message>
            <source>{file} is not UTF-8 text. Save it as UTF-8.</source>
            <translation>{file} 不是 UTF-8 文本。请将它保存为 UTF-8。</translation>
        </message>
        <message>
            <source>{file} is not a file.</source>
            <translation>{file} 不是文件。</translation>
        </message>
        <message>
            <source>{file} is not a graph.toml, a langgraph.json, a Python file or a notebook.</source>
            <translation>{file} 不是 graph.toml、langgraph.json、Python 文件或笔记本。</translation>
        </message>
        <message>
            <source>{file} is not a notebook of format 4 ({error}). Open it in Jupyter and save it.</source>
            <translation>{file} 不是格式版本为 4 的笔记本（{error}）。请在 Jupyter 中打开并保存。</translation>
        </message>
        <message>
            <source>{file} is not a saved run, or was changed on its way as if it were text.</source>
            <translation>{file} 不是保存的运行，或在传输中被当作文本改动过。</translation>
        </message>
        <message>
            <source>{file} is not a text file.</source>
            <translation>{file} 不是文本文件。</translation>
        </message>
        <message>
            <source>{file} is not text. Save it as “CSV UTF-8”, or as JSON Lines.</source>
            <translation>{file} 不是文本。请将它保存为“CSV UTF-8”或 JSON Lines。</translation>
        </message>
        <message>
            <source>{file} is not text: {old} bytes on disk, {new} in the export.
</source>
            <translation>{file} 不是文本：磁盘上有 {old} 字节，导出内容有 {new} 字节。
</translation>
        </message>
        <message>
            <source>{file} is not valid TOML: {error}. Correct it there.</source>
            <translation>{file} 不是有效的 TOML：{error}。请在那里更正。</translation>
        </message>
        <message>
            <source>{file} is one of the project's own files. Choose another name.</source>
            <translation>{file} 是项目自己的文件。请另选一个名称。</translation>
        </message>
        <message>
            <source>{file} is outside the project, so it is not included.</source>
            <translation>{file} 在项目之外，因此未被包含。</translation>
        </message>
        <message>
            <source>{file} is over {largest} MB. Split it.</source>
            <translation>{file} 超过 {largest} MB。请将其拆分。</translation>
        </message>
        <message>
            <source>{file} is part of a library. A run pauses only in your own code.</source>
            <translation>{file} 属于某个库。运行只会在你自己的代码中暂停。</translation>
        </message>
        <message>
            <source>{file} is read-only</source>
            <translation>{file} 是只读的</translation>
        </message>
        <message>
            <source>{file} is too large to hold settings.</source>
            <translation>{file} 太大，不像是设置文件。</translation>
        </message>
        <message>
            <source>{file} is too long or too deeply nested to be read.</source>
            <translation>{file} 太长或嵌套太深，无法读取。</translation>
        </message>
        <message>
            <source>{file} is too long or too deeply nested to follow without running it. Move the code that builds the graph to a file of its own.</source>
            <translation>{file} 太长或嵌套太深，不运行就无法跟踪。请将构建图的代码移到单独的文件中。</translation>
        </message>
        <message>
            <source>{file} is {encoding}, which lacks those letters.</source>
            <translation>{file} 的编码是 {encoding}，其中没有这些字符。</translation>
        </message>
        <message>
            <source>{file} kept changing while it was read. Try again.</source>
            <translation>{file} 在读取期间不断变化。请重试。</translation>
        </message>
        <message>
            <source>{file} leads out of {destination}. Export to another folder.</source>
            <translation>{file} 指向 {destination} 之外。请导出到另一个文件夹。</translation>
        </message>
        <message>
            <source>{file} lists no graphs. Add "graphs": {"name": "./file.py:graph"}.</source>
            <translation>{file} 没有列出任何图。请添加 "graphs": {"name": "./file.py:graph"}。</translation>
        </message>
        <message>
            <source>{file} names {module}, which is not in {folder}.</source>
            <translation>{file} 提到的 {module} 不在 {folder} 中。</translation>
        </message>
        <message>
            <source>{file} was changed by another program, and you have unsaved edits.</source>
            <translation>{file} 已被其他程序修改，而你还有未保存的编辑。</translation>
        </message>
        <message>
            <source>{file} was changed by another program.</source>
            <translation>{file} 已被另一个程序更改。</translation>
        </message>
        <message>
            <source>{file} was edited by hand</source>
            <translation>{file} 已被手动编辑</translation>
        </message>
        <message>
            <source>{file} was not saved: {cause}.</source>
            <translation>{file} 未保存：{cause}。</translation>
        </message>
        <message>
            <source>{file} was not saved: {cause}. The file is unchanged and your edits are still open.</source>
            <translation>{file} 未保存：{cause}。文件未被更改，你的编辑仍保留在窗口中。</translation>
        </message>
        <message>
            <source>{file} was not written by this program, or has been edited since. Choose another name, or add --overwrite.</source>
            <translation>{file} 不是本程序写出的，或之后被编辑过。请另选一个名称，或加上 --overwrite。</translation>
        </message>
        <message>
            <source>{file} was saved by a newer release. Upgrade StateGraph Studio.</source>
            <translation>{file} 由更新的版本保存。请升级 StateGraph Studio。</translation>
        </message>
        <message>
            <source>{file} would hold a key that is written in the project's code. Move it to .env, and read it from os.environ. Nothing was written.</source>
            <translation>{file} 会包含写在项目代码中的密钥。请将它移到 .env，并从 os.environ 读取。没有写入任何内容。</translation>
        </message>
        <message>
            <source>{file} would hold the value of {name}. Take it out of the project, and read it with os.environ["{name}"]. Nothing was written.</source>
            <translation>{file} 会包含 {name} 的值。请将它从项目中移除，并用 os.environ["{name}"] 读取。没有写入任何内容。</translation>
        </message>
        <message>
            <source>{file}, cell {cell}, line {line}</source>
            <translation>{file}，单元格 {cell}，第 {line} 行</translation>
        </message>
        <message>
            <source>{file}, in {place}: {problem}</source>
            <translation>{file}，{place}：{problem}</translation>
        </message>
        <message>
            <source>{file}, line {line}</source>
            <translation>{file}，第 {line} 行</translation>
        </message>
        <message>
            <source>{file}: {problem}</source>
            <translation>{file}：{problem}</translation>
        </message>
        <message>
            <source>{first}
{second}</source>
            <translation>{first}
{second}</translation>
        </message>
        <message>
            <source>{first} and {second}</source>
            <translation>{first} 且 {second}</translation>
        </message>
        <message>
            <source>{first} or {second}</source>
            <translation>{first}或{second}</translation>
        </message>
        <message>
            <source>{first} {second}</source>
            <translation>{first}{second}</translation>
        </message>
        <message>
            <source>{first}, {second}</source>
            <translation>{first}、{second}</translation>
        </message>
        <message>
            <source>{first}–{last} of {total}</source>
            <translation>第 {first}–{last} 个，共 {total} 个</translation>
        </message>
        <message>
            <source>{folder} already holds a project. Open it, or choose another folder.</source>
            <translation>{folder} 中已有项目。请打开它，或另选一个文件夹。</translation>
        </message>
        <message>
            <source>{folder} has the thread “{thread}” already. Use it there, or delete it.</source>
            <translation>{folder} 中已有会话“{thread}”。请在那里使用它，或将其删除。</translation>
        </message>
        <message>
            <source>{folder} holds neither graph.toml nor langgraph.json. Name a Python file, as in agent.py:graph.</source>
            <translation>{folder} 中既没有 graph.toml 也没有 langgraph.json。请指定一个 Python 文件，例如 agent.py:graph。</translation>
        </message>
        <message>
            <source>{folder} holds no graph.toml, no langgraph.json and no Python file with a graph. Name a file and a graph, as in agent.py:graph.</source>
            <translation>{folder} 中没有 graph.toml、langgraph.json，也没有含图的 Python 文件。请指定文件和图，例如 agent.py:graph。</translation>
        </message>
        <message>
            <source>{folder} holds over {limit} files. Name a folder inside it.</source>
            <translation>{folder} 中的文件超过 {limit} 个。请指定其中的一个文件夹。</translation>
        </message>
        <message>
            <source>{folder} is not valid Python: {error}.</source>
            <translation>{folder} 不是有效的 Python：{error}。</translation>
        </message>
        <message>
            <source>{function} has no variable “{name}” to set.</source>
            <translation>{function} 中没有可设置的变量“{name}”。</translation>
        </message>
        <message>
            <source>{given} is no decision that {tool} allows. Its “type” is one of: {allowed}.</source>
            <translation>{given} 不是 {tool} 允许的决定。它的“type”应为以下之一：{allowed}。</translation>
        </message>
        <message>
            <source>{host} cannot be reached.</source>
            <translation>无法连接 {host}。</translation>
        </message>
        <message>
            <source>{host} has no prompt “{name}”.</source>
            <translation>{host} 上没有提示词“{name}”。</translation>
        </message>
        <message>
            <source>{host} refused the key.</source>
            <translation>{host} 拒绝了该密钥。</translation>
        </message>
        <message>
            <source>{host} takes no prompts.</source>
            <translation>{host} 不接受提示词。</translation>
        </message>
        <message>
            <source>{key} changed</source>
            <translation>{key} 已改变</translation>
        </message>
        <message>
            <source>{key} contains {value}</source>
            <translation>{key} 包含 {value}</translation>
        </message>
        <message>
            <source>{key} is empty</source>
            <translation>{key} 为空</translation>
        </message>
        <message>
            <source>{key} is not empty</source>
            <translation>{key} 不为空</translation>
        </message>
        <message>
            <source>{key} is not set. Give the key for {host}.</source>
            <translation>{key} 未设置。请提供 {host} 的密钥。</translation>
        </message>
        <message>
            <source>{key} is not {value}</source>
            <translation>{key} 不是 {value}</translation>
        </message>
        <message>
            <source>{key} is {value}</source>
            <translation>{key} 是 {value}</translation>
        </message>
        <message>
            <source>{key} lacks {value}</source>
            <translation>{key} 不包含 {value}</translation>
        </message>
        <message>
            <source>{key} number {number}</source>
            <translation>第 {number} 个 {key}</translation>
        </message>
        <message>
            <source>{key} {sign} {value}</source>
            <translation>{key} {sign} {value}</translation>
        </message>
        <message>
            <source>{label} if {rule}</source>
            <translation>若 {rule} 则 {label}</translation>
        </message>
        <message>
            <source>{label}: {rule}</source>
            <translation>{label}：{rule}</translation>
        </message>
        <message>
            <source>{mean} ({low} to {high})</source>
            <translation>{mean}（{low} 至 {high}）</translation>
        </message>
        <message>
            <source>{measure}, B against A. {verdict}</source>
            <translation>{measure}，B 相对于 A。{verdict}</translation>
        </message>
        <message>
            <source>{message}</source>
            <translation>{message}</translation>
        </message>
        <message>
            <source>{model} does not have the reasoning that “{name}” asks for. It has: {choices}.</source>
            <translation>{model} 没有“{name}”要求的推理方式。它支持：{choices}。</translation>
        </message>
        <message>
            <source>{model} has no use for “{field}” with this reasoning, so “{name}” does not send it. Clear it.</source>
            <translation>在这种推理方式下 {model} 用不到“{field}”，因此“{name}”不会发送它。请将其清空。</translation>
        </message>
        <message>
            <source>{model}, the model of “{name}”, is deprecated and may stop answering. Choose a current one.</source>
            <translation>“{name}”的模型 {model} 已弃用，可能会停止响应。请选择当前的模型。</translation>
        </message>
        <message>
            <source>{model}: {keys}</source>
            <translation>{model}：{keys}</translation>
        </message>
        <message>
            <source>{module} is not installed, and {part} needs it. Get it with {remedy}.</source>
            <translation>{module} 未安装，而{part}需要它。请用 {remedy} 安装。</translation>
        </message>
        <message>
            <source>{names} (pinned)</source>
            <translation>{names}（已固定）</translation>
        </message>
        <message>
            <source>{names} and {count} more</source>
            <translation>{names} 及另外 {count} 个</translation>
        </message>
        <message>
            <source>{names} and {last}</source>
            <translation>{names} 和 {last}</translation>
        </message>
        <message>
            <source>{name} ({file}:{line})</source>
            <translation>{name}（{file}:{line}）</translation>
        </message>
        <message>
            <source>{name} fails</source>
            <translation>{name} 失败</translation>
        </message>
        <message>
            <source>{name} fails with {error}</source>
            <translation>{name} 以 {error} 失败</translation>
        </message>
        <message>
            <source>{name} gives {value}</source>
            <translation>{name} 给出 {value}</translation>
        </message>
        <message>
            <source>{name} has no part {step} that can be changed.</source>
            <translation>{name} 没有可更改的部分 {step}。</translation>
        </message>
        <message>
            <source>{name} has several graphs. Name one, as in {name}:{first}: {graphs}.</source>
            <translation>{name} 中有多个图。请指定一个，例如 {name}:{first}。可选：{graphs}。</translation>
        </message>
        <message>
            <source>{name} is live</source>
            <translation>{name} 真实运行</translation>
        </message>
        <message>
            <source>{name} is not a data class of this program, so its values are plain data.</source>
            <translation>{name} 不是此程序的数据类，因此它的值是普通数据。</translation>
        </message>
        <message>
            <source>{name} is recorded</source>
            <translation>{name} 使用录制</translation>
        </message>
        <message>
            <source>{name} needs approval</source>
            <translation>{name} 需要批准</translation>
        </message>
        <message>
            <source>{name} times out</source>
            <translation>{name} 超时</translation>
        </message>
        <message>
            <source>{name}, line {n}</source>
            <translation>{name}，第 {n} 行</translation>
        </message>
        <message>
            <source>{nodes} (after {step})</source>
            <translation>{nodes}（{step} 之后）</translation>
        </message>
        <message>
            <source>{nodes} write “{key}” in the same step, and it has no reducer, so the run fails. Make it a list that adds, or write to separate keys.</source>
            <translation>{nodes}在同一步中写入“{key}”，而它没有归并函数，因此运行会失败。请将它改为可追加的列表，或写入不同的键。</translation>
        </message>
        <message>
            <source>{node} asks</source>
            <translation>{node} 提问</translation>
        </message>
        <message>
            <source>{node} asks {question}, and the case has no answer for it.</source>
            <translation>{node} 询问了 {question}，但用例中没有对应的回答。</translation>
        </message>
        <message>
            <source>{node} calls input()</source>
            <translation>{node} 调用了 input()</translation>
        </message>
        <message>
            <source>{node} failed</source>
            <translation>{node} 失败</translation>
        </message>
        <message>
            <source>{node} raised {type}</source>
            <translation>{node} 抛出了 {type}</translation>
        </message>
        <message>
            <source>{node}, run alone</source>
            <translation>{node}，单独运行</translation>
        </message>
        <message>
            <source>{number} of {least} or more</source>
            <translation>不小于 {least} 的{number}</translation>
        </message>
        <message>
            <source>{n} a run</source>
            <translation>每次运行 {n} 次</translation>
        </message>
        <message>
            <source>{n} a thread</source>
            <translation>每个会话 {n} 次</translation>
        </message>
        <message>
            <source>{n} built in</source>
            <translation>{n} 个内置</translation>
        </message>
        <message>
            <source>{n} calls</source>
            <translation>{n} 次调用</translation>
        </message>
        <message>
            <source>{n} cancelled</source>
            <translation>{n} 个已取消</translation>
        </message>
        <message>
            <source>{n} changed</source>
            <translation>{n} 已改变</translation>
        </message>
        <message>
            <source>{n} fields</source>
            <translation>{n} 个字段</translation>
        </message>
        <message>
            <source>{n} for reasoning</source>
            <translation>{n} 用于推理</translation>
        </message>
        <message>
            <source>{n} items</source>
            <translation>{n} 项</translation>
        </message>
        <message>
            <source>{n} keys changed</source>
            <translation>{n} 个键有变化</translation>
        </message>
        <message>
            <source>{n} more</source>
            <translation>还有 {n} 个</translation>
        </message>
        <message>
            <source>{n} of {all}</source>
            <translation>{n} / {all}</translation>
        </message>
        <message>
            <source>{n} of {all} failed</source>
            <translation>{all} 次中 {n} 次失败</translation>
        </message>
        <message>
            <source>{n} of {all} passed</source>
            <translation>{all} 个中有 {n} 个通过</translation>
        </message>
        <message>
            <source>{n} or more tools</source>
            <translation>至少 {n} 个工具</translation>
        </message>
        <message>
            <source>{n} pinned</source>
            <translation>已固定 {n} 项</translation>
        </message>
        <message>
            <source>{n} shown</source>
            <translation>已显示 {n} 项</translation>
        </message>
        <message>
            <source>{n} tokens</source>
            <translation>{n} 个 token</translation>
        </message>
        <message>
            <source>{n} tools</source>
            <translation>{n} 个工具</translation>
        </message>
        <message>
            <source>{n} with approval</source>
            <translation>{n} 个需批准</translation>
        </message>
        <message>
            <source>{own}, {n} built in</source>
            <translation>{own}，{n} 个内置</translation>
        </message>
        <message>
            <source>{package} does not list {model}, the model of “{name}”. It is retired, mistyped, or newer than that package. Test the connection to find out.</source>
            <translation>{package} 没有列出“{name}”的模型 {model}。它可能已下线、拼写有误，或比该包更新。测试连接即可确认。</translation>
        </message>
        <message>
            <source>{place} cannot be read: {cause}</source>
            <translation>无法读取 {place}：{cause}</translation>
        </message>
        <message>
            <source>{place} could not be read. {error}</source>
            <translation>无法读取 {place}。{error}</translation>
        </message>
        <message>
            <source>{place} does not answer ({cause}).</source>
            <translation>{place} 没有响应（{cause}）。</translation>
        </message>
        <message>
            <source>{place} does not answer ({status}).</source>
            <translation>{place} 没有响应（{status}）。</translation>
        </message>
        <message>
            <source>{place} has no LangGraph checkpoints: it lacks the tables of a LangGraph saver.</source>
            <translation>{place} 中没有 LangGraph 检查点：它缺少 LangGraph 存储器的表。</translation>
        </message>
        <message>
            <source>{place} has no graph called “{graph}”.</source>
            <translation>{place} 中没有名为“{graph}”的图。</translation>
        </message>
        <message>
            <source>{place} has several graphs.</source>
            <translation>{place} 中有多个图。</translation>
        </message>
        <message>
            <source>{place} holds a {type}, and that class is gone or no longer fits it.</source>
            <translation>{place} 中有一个 {type}，而该类已不存在或不再与它匹配。</translation>
        </message>
        <message>
            <source>{place} holds a {type}, which is never stored, and the process that held it has ended.</source>
            <translation>{place} 中有一个从不存储的 {type}，而持有它的进程已经结束。</translation>
        </message>
        <message>
            <source>{place} in the JSON has the wrong type.</source>
            <translation>JSON 中的 {place} 类型不对。</translation>
        </message>
        <message>
            <source>{place} is not a LangGraph server ({cause}).</source>
            <translation>{place} 不是 LangGraph 服务器（{cause}）。</translation>
        </message>
        <message>
            <source>{place} is not a LangGraph server: it answered {status}.</source>
            <translation>{place} 不是 LangGraph 服务器：它返回了 {status}。</translation>
        </message>
        <message>
            <source>{place} is untracked, and the process that held it has ended.</source>
            <translation>{place} 未被跟踪，而持有它的进程已经结束。</translation>
        </message>
        <message>
            <source>{place} serves no graph.</source>
            <translation>{place} 没有提供任何图。</translation>
        </message>
        <message>
            <source>{place}, column {column}</source>
            <translation>{place}，第 {column} 列</translation>
        </message>
        <message>
            <source>{place}: {problem}</source>
            <translation>{place}：{problem}</translation>
        </message>
        <message>
            <source>{place}: {problem}.</source>
            <translation>{place}：{problem}。</translation>
        </message>
        <message>
            <source>{program} could not be started.</source>
            <translation>无法启动 {program}。</translation>
        </message>
        <message>
            <source>{prompt} cannot be copied for this call alone. Do that in the code.</source>
            <translation>无法仅为此调用复制 {prompt}。请在代码中操作。</translation>
        </message>
        <message>
            <source>{prompt} is an f-string. Write a brace that is only text as {{ or }}.</source>
            <translation>{prompt} 是 f-string。仅作为文本的花括号请写成 {{ 或 }}。</translation>
        </message>
        <message>
            <source>{python} does not have LangGraph. The debugger needs it, also for a chain: install the package langgraph there.</source>
            <translation>{python} 没有安装 LangGraph。调试器需要它，调试链也是如此：请在该环境中安装 langgraph 包。</translation>
        </message>
        <message>
            <source>{python} has LangGraph {found}, and debugging needs 1.0 or newer.</source>
            <translation>{python} 的 LangGraph 版本为 {found}，而调试需要 1.0 或更高版本。</translation>
        </message>
        <message>
            <source>{python} has LangGraph {version}, and a drawn project needs 1.2 or newer.</source>
            <translation>{python} 的 LangGraph 版本为 {version}，而绘制的项目需要 1.2 或更高版本。</translation>
        </message>
        <message>
            <source>{python} is Python {found}, and debugging needs 3.11 or newer.</source>
            <translation>{python} 是 Python {found}，而调试需要 3.11 或更高版本。</translation>
        </message>
        <message>
            <source>{reason}</source>
            <translation>{reason}</translation>
        </message>
        <message>
            <source>{reason}.</source>
            <translation>{reason}。</translation>
        </message>
        <message>
            <source>{result}, stale</source>
            <translation>{result}，已过时</translation>
        </message>
        <message>
            <source>{runs} reruns like the run come to about {calls} model calls, {tokens} and {cost}.</source>
            <translation>按该运行估计，{runs} 次重跑约需 {calls} 次模型调用、{tokens}、{cost}。</translation>
        </message>
        <message>
            <source>{sent} sent, {received} received</source>
            <translation>发送 {sent}，接收 {received}</translation>
        </message>
        <message>
            <source>{sent} sent, {received} received, of which {reasoning} for reasoning</source>
            <translation>发送 {sent}，接收 {received}，其中 {reasoning} 用于推理</translation>
        </message>
        <message>
            <source>{server} answered {status}: {said}</source>
            <translation>{server} 返回了 {status}：{said}</translation>
        </message>
        <message>
            <source>{server} has no graph called “{graph}”. It has: {graphs}.</source>
            <translation>{server} 中没有名为“{graph}”的图。现有：{graphs}。</translation>
        </message>
        <message>
            <source>{server} refused access ({status}). Give its key in {key_name}.</source>
            <translation>{server} 拒绝访问（{status}）。请在 {key_name} 中提供其密钥。</translation>
        </message>
        <message>
            <source>{source}, page {page}</source>
            <translation>{source}，第 {page} 页</translation>
        </message>
        <message>
            <source>{step} (by {nodes})</source>
            <translation>{step}（由 {nodes} 写入）</translation>
        </message>
        <message>
            <source>{step}, {changes}</source>
            <translation>{step}，{changes}</translation>
        </message>
        <message>
            <source>{step}. The change starts a new branch; this one stays.</source>
            <translation>{step}。此更改会开启新分支，当前分支保留。</translation>
        </message>
        <message>
            <source>{text} in {part} is not filled in, and stays as it is. Write {variable}, with a dot before each field or position.</source>
            <translation>{part} 中的 {text} 不会被填入，将保持原样。请写作 {variable}，每个字段或位置前加一个点。</translation>
        </message>
        <message>
            <source>{text} is not valid text.</source>
            <translation>{text} 不是有效的文本。</translation>
        </message>
        <message>
            <source>{title} (unsaved)</source>
            <translation>{title}（未保存）</translation>
        </message>
        <message>
            <source>{title}: {error}</source>
            <translation>{title}：{error}</translation>
        </message>
        <message>
            <source>{tool} has no argument “{name}”.</source>
            <translation>{tool} 没有参数“{name}”。</translation>
        </message>
        <message>
            <source>{type} at {place}</source>
            <translation>{type}（位于 {place}）</translation>
        </message>
        <message>
            <source>{variable} is not set, and {part} needs it for {host}. Set it in the environment or in .env, or save it in the keyring.</source>
            <translation>{variable} 未设置，而{part}访问 {host} 时需要它。请在环境变量或 .env 中设置它，或将它保存到密钥环。</translation>
        </message>
        <message>
            <source>{version} (this run)</source>
            <translation>{version}（本次运行）</translation>
        </message>
        <message>
            <source>{version} has no prompt “{prompt}”. Its prompts are: {prompts}.</source>
            <translation>{version} 没有提示词“{prompt}”。它的提示词有：{prompts}。</translation>
        </message>
        <message>
            <source>{where} runs a model, a tool, a graph, a command or a request, and makes or changes something that the graph uses. Tag the cell “{run}” to run it at each load, or “{skip}” to leave it out.</source>
            <translation>{where} 会运行模型、工具、图、命令或请求，并创建或更改图所用的内容。给单元格加上“{run}”标签可在每次加载时运行它，加上“{skip}”则跳过。</translation>
        </message>
        <message>
            <source>{where}, if</source>
            <translation>{where}，条件为</translation>
        </message>
        <message>
            <source>{where}: {cause} Correct it there.</source>
            <translation>{where}：{cause}请在那里更正。</translation>
        </message>
        <message>
            <source>{who} called the MCP tool {tool} directly, so its result was not recorded. Call it as a LangChain tool, or go on live.</source>
            <translation>{who}直接调用了 MCP 工具 {tool}，因此其结果未被录制。请把它作为 LangChain 工具调用，或改用真实调用继续。</translation>
        </message>
        <message>
            <source>{who} called the tool {tool}, whose graph ended with another result.</source>
            <translation>{who}调用了工具 {tool}，而该工具的图得出了不同的结果。</translation>
        </message>
        <message>
            <source>{who} made {call} that differs in {places}.</source>
            <translation>{who}发起的{call}与录制不同：{places}。</translation>
        </message>
        <message>
            <source>{who} made {call}, where the recording has {was}.</source>
            <translation>{who}发起了{call}，而录制中是{was}。</translation>
        </message>
        <message>
            <source>{who} made {call}, which the recording does not have.</source>
            <translation>{who}发起了{call}，但录制中没有它。</translation>
        </message>
        <message>
            <source>{who} made {call}.</source>
            <translation>{who}发起了{call}。</translation>
        </message>
        <message>
            <source>{who} tried to change the database {file}, which a replayed tool does not do. Open it inside the tool, which then gets a scratch copy, or go on live.</source>
            <translation>{who} 试图修改数据库 {file}，而重放中的工具不会这样做。请在工具内部打开它（这样会得到一份临时副本），或改为实际运行。</translation>
        </message>
        <message>
            <source>{who} tried to connect to {host}. A replay makes only recorded calls.</source>
            <translation>{who} 试图连接 {host}。重放只进行已录制的调用。</translation>
        </message>
        <message>
            <source>{who} tried to remove or rename {file}, which a replayed tool does not do.</source>
            <translation>{who}试图删除或重命名 {file}，而重放中的工具不会这样做。</translation>
        </message>
        <message>
            <source>{who} tried to start a process ({command}), which a replay does not do. Start it from a tool, whose result is recorded, or go on live.</source>
            <translation>{who}试图启动进程（{command}），而重放不会这样做。请从工具中启动它（工具的结果会被录制），或改用真实调用继续。</translation>
        </message>
        <message>
            <source>“again” leads from “{name}” to “{target}”, and nothing leads back from there, so no round is repeated. Lead it to the first node of a round.</source>
            <translation>“again”从“{name}”通向“{target}”，但从那里没有返回的路径，因此不会重复任何一轮。请将它连到一轮的第一个节点。</translation>
        </message>
        <message>
            <source>“at_least” is a number from 0 to 1</source>
            <translation>“at_least”应为 0 到 1 之间的数</translation>
        </message>
        <message>
            <source>“unedited” looks like {"value": "default.value"}</source>
            <translation>“unedited”的写法形如 {"value": "default.value"}</translation>
        </message>
        <message>
            <source>“{cell}” has {count} of the header's {total} cells. Remove the line if it is no case, or end it with a “{delimiter}” for each</source>
            <translation>“{cell}”只有表头 {total} 个单元格中的 {count} 个。如果这一行不是用例，请删除；否则请为每个缺少的单元格在行尾补一个“{delimiter}”</translation>
        </message>
        <message>
            <source>“{cell}” looks like a sum, not a case. Remove the row</source>
            <translation>“{cell}”看起来是合计，而不是用例。请删除这一行</translation>
        </message>
        <message>
            <source>“{cell}” stands in a column with no heading. Give the column one, or put a text that holds “{delimiter}” in double quotes</source>
            <translation>“{cell}”所在的列没有标题。请给该列加上标题，或把含有“{delimiter}”的文本放在双引号中</translation>
        </message>
        <message>
            <source>“{entry}” cannot be read from the code alone. Run it to see its steps.</source>
            <translation>仅凭代码无法读出“{entry}”。运行后即可看到它的步骤。</translation>
        </message>
        <message>
            <source>“{entry}” is neither a name nor a Python expression.</source>
            <translation>“{entry}”既不是名称，也不是 Python 表达式。</translation>
        </message>
        <message>
            <source>“{field}” in {part} has a syntax error: {error}.</source>
            <translation>{part}中的“{field}”有语法错误：{error}。</translation>
        </message>
        <message>
            <source>“{field}” in {part} names “{key}”, which is not a state key.</source>
            <translation>{part}中的“{field}”提到了“{key}”，但它不是状态键。</translation>
        </message>
        <message>
            <source>“{field}” in {part} names “{name}”, which is not a field of “{key}”.</source>
            <translation>{part} 中的“{field}”引用了“{name}”，但它不是“{key}”的字段。</translation>
        </message>
        <message>
            <source>“{field}” in {part} names “{name}”, whose type {type} cannot hold {value}. Change the type, or choose another key.</source>
            <translation>{part}中的“{field}”提到了“{name}”，其类型 {type} 无法容纳 {value}。请更改类型，或另选一个键。</translation>
        </message>
        <message>
            <source>“{field}” in {part} reads “{key}”, which nothing can have set by then.</source>
            <translation>{part} 中的“{field}”读取“{key}”，但此时它不可能已被设置。</translation>
        </message>
        <message>
            <source>“{field}” is empty in {part}. Fill it in.</source>
            <translation>{part}中的“{field}”为空。请填写。</translation>
        </message>
        <message>
            <source>“{field}” of “{name}” cannot be sent to {model}. Clear it.</source>
            <translation>“{name}”的“{field}”无法发送给 {model}。请将其清空。</translation>
        </message>
        <message>
            <source>“{first}” and {other} both leave “{name}” with no rule, so only the first is ever taken. Give one of them a rule.</source>
            <translation>“{first}”和 {other} 都不带规则地离开“{name}”，因此只有第一条会被走到。请给其中一条设置规则。</translation>
        </message>
        <message>
            <source>“{how}” is no way to fail. Give timeout, a status from 400 to 599, or the class of an error, as in “ValueError: no such order”.</source>
            <translation>“{how}”不是有效的失败方式。请给出 timeout、400 到 599 的状态码，或异常类，如“ValueError: no such order”。</translation>
        </message>
        <message>
            <source>“{inner}” runs within the rounds of “{name}” and resets their count in “{counter}”, so they never end. Give each loop a key of its own.</source>
            <translation>“{inner}”在“{name}”的各轮中运行，并重置“{counter}”中的计数，因此循环永不结束。请给每个循环各自的键。</translation>
        </message>
        <message>
            <source>“{item}” does not have the type of an item of “{list}”.</source>
            <translation>“{item}”的类型与“{list}”中的项不符。</translation>
        </message>
        <message>
            <source>“{item}” is context, so it cannot take an item. Choose a state key.</source>
            <translation>“{item}”是上下文，因此不能接收列表项。请选择一个状态键。</translation>
        </message>
        <message>
            <source>“{item}” is read in {part}, but only the node that the map after “{source}” leads to gets the item. Put an item's steps in a subgraph.</source>
            <translation>{part}中读取了“{item}”，但只有“{source}”之后的遍历所指向的节点才会得到该项。请将每一项的步骤放入子图。</translation>
        </message>
        <message>
            <source>“{key}”</source>
            <translation>“{key}”</translation>
        </message>
        <message>
            <source>“{key}” cannot be deleted, because these lines may use it:</source>
            <translation>无法删除“{key}”，因为这些行可能用到它：</translation>
        </message>
        <message>
            <source>“{key}” has choices in “{name}”, so it must be text. Clear them.</source>
            <translation>“{key}”在“{name}”中有选项，因此必须是文本。请将其清除。</translation>
        </message>
        <message>
            <source>“{key}” has no reducer, so each new message replaces the whole conversation. Give it add_messages.</source>
            <translation>“{key}”没有归并函数，因此每条新消息都会替换整个对话。请为它设置 add_messages。</translation>
        </message>
        <message>
            <source>“{key}” is a barrier. Give a list of those that have arrived, out of: {names}.</source>
            <translation>“{key}”是一个屏障。请给出已到达者的列表，可选：{names}。</translation>
        </message>
        <message>
            <source>“{key}” is a number with no unit, not “{text}”</source>
            <translation>“{key}”应为不带单位的数字，而不是“{text}”</translation>
        </message>
        <message>
            <source>“{key}” is a topic. Give it a list.</source>
            <translation>“{key}”是一个主题。请给它一个列表。</translation>
        </message>
        <message>
            <source>“{key}” is a whole number with no unit, not “{text}”</source>
            <translation>“{key}”应为不带单位的整数，而不是“{text}”</translation>
        </message>
        <message>
            <source>“{key}” is context, so {part} will not find it in the state. In a function that takes `runtime`, read runtime.context.{key}.</source>
            <translation>“{key}”是上下文，因此{part}在状态中找不到它。请在接受 `runtime` 的函数中读取 runtime.context.{key}。</translation>
        </message>
        <message>
            <source>“{key}” is not a list of messages. Put {{key}} in the prompt of “{name}”.</source>
            <translation>“{key}”不是消息列表。请在“{name}”的提示词中写入 {{key}}。</translation>
        </message>
        <message>
            <source>“{key}” is read in {part}, and is not a state key. Add the key, or correct it.</source>
            <translation>{part}中读取了“{key}”，但它不是状态键。请添加该键，或更正。</translation>
        </message>
        <message>
            <source>“{key}” is stored as changes, and {how}. A copy of the thread has the exact value once it runs.</source>
            <translation>“{key}”以改动的形式存储，{how}。该会话的副本运行之后即有精确的值。</translation>
        </message>
        <message>
            <source>“{key}” is stored as changes, so its value shows once this copy runs.</source>
            <translation>“{key}”以改动的形式存储，因此这份副本运行之后才会显示它的值。</translation>
        </message>
        <message>
            <source>“{key}” is text, so a rule of “{name}” would take 9 for more than 10. Make its type Number.</source>
            <translation>“{key}”是文本，因此“{name}”的规则会认为 9 大于 10。请将其类型设为“数字”。</translation>
        </message>
        <message>
            <source>“{key}” is true or false, not “{text}”</source>
            <translation>“{key}”应为 true 或 false，而不是“{text}”</translation>
        </message>
        <message>
            <source>“{key}” takes a list of messages.</source>
            <translation>“{key}”需要消息列表。</translation>
        </message>
        <message>
            <source>“{key}” takes messages such as {example}: {cause}</source>
            <translation>“{key}”接受形如 {example} 的消息：{cause}</translation>
        </message>
        <message>
            <source>“{kind}” is not installed</source>
            <translation>未安装“{kind}”</translation>
        </message>
        <message>
            <source>“{kind}” takes a text</source>
            <translation>“{kind}”需要一段文本</translation>
        </message>
        <message>
            <source>“{kind}” takes a text as “message”.</source>
            <translation>“{kind}”的“message”应为文本。</translation>
        </message>
        <message>
            <source>“{kind}” would ignore “{name}”.</source>
            <translation>“{kind}”会忽略“{name}”。</translation>
        </message>
        <message>
            <source>“{label}” names another outcome. To change when the route is taken, choose it under “Take when”.</source>
            <translation>“{label}”是另一个结果的名称。要更改何时经过此路由，请在“经过条件”下选择它。</translation>
        </message>
        <message>
            <source>“{line}” is no option. An option looks like temperature=0.2.</source>
            <translation>“{line}”不是选项。选项的形式如 temperature=0.2。</translation>
        </message>
        <message>
            <source>“{list}” is not a list. Choose one for the map after “{name}”.</source>
            <translation>“{list}”不是列表。请为“{name}”之后的遍历选择一个。</translation>
        </message>
        <message>
            <source>“{messages}” is not a list of messages. Choose one for “{name}”.</source>
            <translation>“{messages}”不是消息列表。请为“{name}”选择一个。</translation>
        </message>
        <message>
            <source>“{name}” can call {names}, which “{runner}” lacks. Add it.</source>
            <translation>“{name}”可以调用 {names}，但“{runner}”没有它。请添加。</translation>
        </message>
        <message>
            <source>“{name}” cannot be renamed, because these lines may depend on its name:</source>
            <translation>无法重命名“{name}”，因为这些行可能依赖它的名称：</translation>
        </message>
        <message>
            <source>“{name}” cannot be renamed, because these lines need that name:</source>
            <translation>无法重命名“{name}”，因为以下各行需要该名称：</translation>
        </message>
        <message>
            <source>“{name}” cannot count in a key that has a reducer. Choose another.</source>
            <translation>“{name}”不能用带归并函数的键计数。请另选一个。</translation>
        </message>
        <message>
            <source>“{name}” cannot name a header of “{node}”. Use letters, digits and -.</source>
            <translation>“{name}”不能用作“{node}”的请求头名称。请使用字母、数字和 -。</translation>
        </message>
        <message>
            <source>“{name}” cannot remove messages from “{key}”. Give that key the reducer add_messages.</source>
            <translation>“{name}”无法从“{key}”中移除消息。请为该键设置归并函数 add_messages。</translation>
        </message>
        <message>
            <source>“{name}” exists only inside its function.</source>
            <translation>“{name}”只存在于它所在的函数内部。</translation>
        </message>
        <message>
            <source>“{name}” finds a list of passages. Choose a list key for them.</source>
            <translation>“{name}”找到的是段落列表。请为它们选择一个列表键。</translation>
        </message>
        <message>
            <source>“{name}” gave a Command, which a pin cannot hold. Replay the run to keep it.</source>
            <translation>“{name}”返回了 Command，无法固定。要保留它，请重放该运行。</translation>
        </message>
        <message>
            <source>“{name}” goes to “{tools}” when it has called no tool, and not when it has.</source>
            <translation>“{name}”在未调用工具时转到“{tools}”，调用了工具时反而不转。</translation>
        </message>
        <message>
            <source>“{name}” hands over to nothing. Draw an edge from it.</source>
            <translation>“{name}”没有交接对象。请从它画一条边。</translation>
        </message>
        <message>
            <source>“{name}” hands over to “{parent}”, which is not a node of a parent graph. Correct the name, or draw an edge to a node here.</source>
            <translation>“{name}”交接给“{parent}”，但它不是父图的节点。请更正名称，或画一条通往此处节点的边。</translation>
        </message>
        <message>
            <source>“{name}” has just changed on the hub. Try again.</source>
            <translation>Hub 上的“{name}”刚刚被更改。请重试。</translation>
        </message>
        <message>
            <source>“{name}” has no route for “{label}”. Draw one.</source>
            <translation>“{name}”没有对应“{label}”的路由。请画一条。</translation>
        </message>
        <message>
            <source>“{name}” has no rule, so it always reaches its limit and never takes “{label}”. Give it a rule, or remove its route for the limit.</source>
            <translation>“{name}”没有规则，因此总会达到上限，永远不会走“{label}”。请为它添加规则，或移除达到上限时的路由。</translation>
        </message>
        <message>
            <source>“{name}” has nothing to send. Write a prompt, or choose a conversation.</source>
            <translation>“{name}”没有可发送的内容。请编写提示词，或选择一个对话。</translation>
        </message>
        <message>
            <source>“{name}” has the same middleware twice. Remove one.</source>
            <translation>“{name}”有两个相同的中间件。请移除一个。</translation>
        </message>
        <message>
            <source>“{name}” has tools, and nothing runs the calls that it makes. Add a Tools node behind a Tool calls router, or use an Agent.</source>
            <translation>“{name}”有工具，但没有任何节点执行它发起的调用。请在“工具调用”路由器之后添加工具节点，或改用智能体。</translation>
        </message>
        <message>
            <source>“{name}” has tools, but its calls would be lost in “{key}”. Send the reply to a list of messages, or use an Agent.</source>
            <translation>“{name}”有工具，但它的调用会在“{key}”中丢失。请将回复写入消息列表，或改用智能体。</translation>
        </message>
        <message>
            <source>“{name}” in {part} is saved with the project, and nothing reads it. Put the secret in .env, and name its variable in key_env.</source>
            <translation>{part}中的“{name}”会随项目保存，但没有任何地方读取它。请将机密放入 .env，并在 key_env 中填写其变量名。</translation>
        </message>
        <message>
            <source>“{name}” in “{node}” would be saved and exported with its value. Put the secret in .env and name its variable.</source>
            <translation>“{node}”中的“{name}”会连同它的值一起被保存和导出。请将机密放入 .env，并填写其变量名。</translation>
        </message>
        <message>
            <source>“{name}” in “{node}” would be saved and exported with its value. Put the secret in .env and write {variable} here.</source>
            <translation>“{node}”中的“{name}”会连同其值一起被保存和导出。请把密钥放入 .env，并在这里写 {variable}。</translation>
        </message>
        <message>
            <source>“{name}” is context, which {part} cannot change. Choose a state key.</source>
            <translation>“{name}”是上下文，{part}不能更改它。请选择一个状态键。</translation>
        </message>
        <message>
            <source>“{name}” is defined too late. Move it up.</source>
            <translation>“{name}”定义得太晚。请把它上移。</translation>
        </message>
        <message>
            <source>“{name}” is no exception of Python, of the program or of a module that it imports.</source>
            <translation>“{name}”不是 Python、该程序或其导入模块中的异常。</translation>
        </message>
        <message>
            <source>“{name}” is not a node that can be run alone here.</source>
            <translation>“{name}”不是可在此处单独运行的节点。</translation>
        </message>
        <message>
            <source>“{name}” is not a prompt’s name. Write NAME or OWNER/NAME, and :COMMIT or :TAG for an older one.</source>
            <translation>“{name}”不是提示词名称。请写作 NAME 或 OWNER/NAME，较早的版本加上 :COMMIT 或 :TAG。</translation>
        </message>
        <message>
            <source>“{name}” is not a setting of {part}. Did you mean “{meant}”?</source>
            <translation>“{name}”不是{part}的设置项。是不是“{meant}”？</translation>
        </message>
        <message>
            <source>“{name}” is not a {what}. {hint}</source>
            <translation>“{name}”不是 {what}。{hint}</translation>
        </message>
        <message>
            <source>“{name}” is not an Approval node. Choose another kind of router.</source>
            <translation>“{name}”不是审批节点。请选择另一种路由器。</translation>
        </message>
        <message>
            <source>“{name}” is not defined in {part} or in the shared code. Define or import it.</source>
            <translation>“{name}”在{part}和共享代码中都没有定义。请定义或导入它。</translation>
        </message>
        <message>
            <source>“{name}” is not defined. Define or import it.</source>
            <translation>“{name}”未定义。请定义或导入它。</translation>
        </message>
        <message>
            <source>“{name}” is reserved. Choose another name.</source>
            <translation>“{name}”是保留名称。请另选一个名称。</translation>
        </message>
        <message>
            <source>“{name}” is sent only its prompt, so it never sees what its tools answer and calls them again. Choose its conversation.</source>
            <translation>“{name}”只会收到它的提示词，因此看不到工具的结果，会反复调用它们。请选择它的对话。</translation>
        </message>
        <message>
            <source>“{name}” jumps to “{target}”, and no edge shows it. Draw one.</source>
            <translation>“{name}”会跳转到“{target}”，但没有边表示这一点。请画一条。</translation>
        </message>
        <message>
            <source>“{name}” jumps to “{target}”, which is not a node, so the run would end there. Add the node, or correct it.</source>
            <translation>“{name}”会跳转到“{target}”，但它不是节点，因此运行会在那里结束。请添加该节点，或更正。</translation>
        </message>
        <message>
            <source>“{name}” keeps as many tokens as it summarises at, so it would summarise every time. Keep fewer.</source>
            <translation>“{name}”保留的 token 数与摘要阈值相同，因此每次都会生成摘要。请少保留一些。</translation>
        </message>
        <message>
            <source>“{name}” limits its model calls twice. Remove one.</source>
            <translation>“{name}”两次限制了模型调用。请移除一个。</translation>
        </message>
        <message>
            <source>“{name}” looks like a key, and keys are not remembered. Untick Remember.</source>
            <translation>“{name}”看起来像密钥，而密钥不会被记住。请取消勾选“记住”。</translation>
        </message>
        <message>
            <source>“{name}” may have an outside effect, and was not run.</source>
            <translation>“{name}”可能有外部影响，因此未运行。</translation>
        </message>
        <message>
            <source>“{name}” means something else here.</source>
            <translation>“{name}”在这里另有所指。</translation>
        </message>
        <message>
            <source>“{name}” must be a JSON object</source>
            <translation>“{name}”必须是 JSON 对象</translation>
        </message>
        <message>
            <source>“{name}” must be {type}: {cause}.</source>
            <translation>“{name}”必须是 {type}：{cause}。</translation>
        </message>
        <message>
            <source>“{name}” needs the name of an environment variable, such as MY_API_KEY, and not the key itself.</source>
            <translation>“{name}”需要环境变量的名称，例如 MY_API_KEY，而不是密钥本身。</translation>
        </message>
        <message>
            <source>“{name}” never runs, as no path leads to it. Connect it, or remove it.</source>
            <translation>“{name}”永远不会运行，因为没有路径通向它。请连接它，或将其删除。</translation>
        </message>
        <message>
            <source>“{name}” never takes the route for “{rule}”, because the one for “{earlier}” is tried first. Try it earlier, or change a rule.</source>
            <translation>“{name}”永远不会走“{rule}”的路由，因为会先尝试“{earlier}”的路由。请将它提前，或更改规则。</translation>
        </message>
        <message>
            <source>“{name}” of an expectation must be a {type}</source>
            <translation>预期的“{name}”必须是 {type}</translation>
        </message>
        <message>
            <source>“{name}” passes variables on by name. Put their values in .env.</source>
            <translation>“{name}”按名称传递变量。请将它们的值放入 .env。</translation>
        </message>
        <message>
            <source>“{name}” reads its reply as {parser}, which “{key}” cannot hold. Change the key's type, or how the reply is read.</source>
            <translation>“{name}”将回复读作 {parser}，而“{key}”无法容纳。请更改键的类型，或更改读取回复的方式。</translation>
        </message>
        <message>
            <source>“{name}” runs once for each item but never reads “{key}”, so each copy does the same. Use {variable} in it.</source>
            <translation>“{name}”对每一项各运行一次，却从不读取“{key}”，因此每次做的都一样。请在其中使用 {variable}。</translation>
        </message>
        <message>
            <source>“{name}” runs twice, because the branch through {names} is longer than another that leads to it. Join the edges, or have it wait for all branches.</source>
            <translation>“{name}”会运行两次，因为经过{names}的分支比另一条通向它的分支更长。请将这些边汇合，或让它等待所有分支。</translation>
        </message>
        <message>
            <source>“{name}” stands twice in one object</source>
            <translation>“{name}”在同一个对象中出现了两次</translation>
        </message>
        <message>
            <source>“{name}” would send a key to a host that the run chooses. Write the host out in the address, followed by /.</source>
            <translation>“{name}”会把密钥发送到由运行过程决定的主机。请在地址中写出主机名，后跟 /。</translation>
        </message>
        <message>
            <source>“{node}”</source>
            <translation>“{node}”</translation>
        </message>
        <message>
            <source>“{node}” already has a router.</source>
            <translation>“{node}”已有路由器。</translation>
        </message>
        <message>
            <source>“{node}” can go to “{target}”, which is not a node, and the run would end there. Add the node, or correct the name.</source>
            <translation>“{node}”可能前往“{target}”，但它不是节点，运行会在那里结束。请添加该节点，或更正名称。</translation>
        </message>
        <message>
            <source>“{node}” cannot jump, so its goto to “{target}” would never be taken. Use a normal edge or a router.</source>
            <translation>“{node}”不能跳转，因此它到“{target}”的跳转永远不会发生。请使用普通边或路由器。</translation>
        </message>
        <message>
            <source>“{node}” changes “{key}” in place, which reducers and saved runs do not see. Return {update} instead.</source>
            <translation>“{node}”就地修改了“{key}”，归并函数和已保存的运行都看不到这种修改。请改为返回 {update}。</translation>
        </message>
        <message>
            <source>“{node}” decided it, at step {n}.</source>
            <translation>“{node}”在第 {n} 步起了决定作用。</translation>
        </message>
        <message>
            <source>“{node}” decided it.</source>
            <translation>“{node}”起了决定作用。</translation>
        </message>
        <message>
            <source>“{node}” did not come to that subgraph again, so the edit was not made.</source>
            <translation>“{node}”没有再次进入该子图，因此未应用该编辑。</translation>
        </message>
        <message>
            <source>“{node}” had finished on the values before the edit, which a case cannot repeat. Make the edit before any node of that step has run.</source>
            <translation>“{node}”已基于编辑前的值运行完毕，用例无法重现这一点。请在该步骤的任何节点运行之前进行编辑。</translation>
        </message>
        <message>
            <source>“{node}” has an error route already, so this one is never taken. Remove it.</source>
            <translation>“{node}”已有错误路由，因此这一条永远不会被走到。请将其删除。</translation>
        </message>
        <message>
            <source>“{node}” has no function of its own that could be copied here.</source>
            <translation>“{node}”没有自己的函数可复制到这里。</translation>
        </message>
        <message>
            <source>“{node}” has not run on this branch.</source>
            <translation>“{node}”没有在这个分支上运行过。</translation>
        </message>
        <message>
            <source>“{node}” is given “{key}” and returns it whole, so the items that were already there are added again. Leave it out of the subgraph's inputs.</source>
            <translation>“{node}”接收“{key}”并整个返回，因此原有的项会被再次追加。请不要将它作为子图的输入。</translation>
        </message>
        <message>
            <source>“{node}” is given “{key}” and returns it whole, so {reducer} gets the old items again. If that appends, use the reducer add, or leave the key out of the subgraph's inputs.</source>
            <translation>“{node}”接收“{key}”并将其完整返回，因此 {reducer} 会再次收到旧的项。如果它是追加，请使用归约器 add，或将该键从子图的输入中去掉。</translation>
        </message>
        <message>
            <source>“{node}” keeps its own history, and has begun on the values before the edit. Edit the step before this one.</source>
            <translation>“{node}”保存着自己的历史，并且已经用编辑之前的值开始运行。请编辑这一步之前的那一步。</translation>
        </message>
        <message>
            <source>“{node}” ran without passing the debugger.</source>
            <translation>“{node}”未经过调试器就运行了。</translation>
        </message>
        <message>
            <source>“{node}” returns a bare value, and a node returns a dict of the keys to change. To choose the next node, use a router.</source>
            <translation>“{node}”返回了单独的值，而节点应返回由待更改的键组成的字典。要选择下一个节点，请使用路由器。</translation>
        </message>
        <message>
            <source>“{node}” returns what “{key}” already holds, and its reducer adds that again. Return only what is new.</source>
            <translation>“{node}”返回了“{key}”已有的内容，其归并函数会再追加一次。请只返回新增的内容。</translation>
        </message>
        <message>
            <source>“{node}” returns “{key}”, which is not a state key, so the value is dropped. Add the key, or correct it.</source>
            <translation>“{node}”返回了“{key}”，但它不是状态键，因此该值被丢弃。请添加该键，或更正。</translation>
        </message>
        <message>
            <source>“{node}” runs a graph that it is itself inside. Use a loop instead.</source>
            <translation>“{node}”运行的图包含它自己。请改用循环。</translation>
        </message>
        <message>
            <source>“{node}” runs once, when every ticked node has finished.</source>
            <translation>所有勾选的节点都完成后，“{node}”运行一次。</translation>
        </message>
        <message>
            <source>“{node}” runs only when it is called. Run its caller alone.</source>
            <translation>“{node}”只在被调用时运行。请单独运行它的调用方。</translation>
        </message>
        <message>
            <source>“{node}” was to run next, but there is no such node now.</source>
            <translation>“{node}”本应接着运行，但现在没有这个节点了。</translation>
        </message>
        <message>
            <source>“{node}” would start again, and repeat its code up to there, with {calls}.</source>
            <translation>“{node}”会重新开始，并重复执行到那里为止的代码，包括{calls}。</translation>
        </message>
        <message>
            <source>“{node}” would start again, and repeat its code up to there.</source>
            <translation>“{node}”会重新开始，并重复执行到那里为止的代码。</translation>
        </message>
        <message>
            <source>“{node}” {reason}, so a cached result would be wrong. Turn its cache off.</source>
            <translation>“{node}”{reason}，因此缓存的结果会是错的。请关闭它的缓存。</translation>
        </message>
        <message>
            <source>“{option}” must be {expected}.</source>
            <translation>“{option}”必须是{expected}。</translation>
        </message>
        <message>
            <source>“{rule}” can never hold, in a rule of “{name}”. Correct it.</source>
            <translation>“{name}”的规则中，“{rule}”永远不成立。请更正。</translation>
        </message>
        <message>
            <source>“{setting}” in {part} must be {wanted}.</source>
            <translation>{part}中的“{setting}”必须是 {wanted}。</translation>
        </message>
        <message>
            <source>“{source}” may start “{name}” again, which sets “{key}” to 0 for all that follows. Put a node on its way to “{target}”, or copy the count before.</source>
            <translation>“{source}”可能再次启动“{name}”，使之后读到的“{key}”都为 0。请在它通往“{target}”的路径上添加一个节点，或事先复制该计数。</translation>
        </message>
        <message>
            <source>“{target}” runs after “{name}” whichever route is chosen, because a normal edge leads there too. Remove that edge.</source>
            <translation>无论选择哪条路由，“{target}”都会在“{name}”之后运行，因为还有一条普通边通向它。请删除那条边。</translation>
        </message>
        <message>
            <source>“{target}” waits for {names}, but no run takes them all, so it never runs. Use a separate edge from each.</source>
            <translation>“{target}”等待{names}，但没有一次运行会全部经过它们，因此它永远不会运行。请从每个节点各画一条边。</translation>
        </message>
        <message>
            <source>“{text}” in “{key}” could be a fraction or thousands. Write thousands with no separator, or a fraction with a fourth decimal</source>
            <translation>“{key}”中的“{text}”既可能是小数，也可能带千位分隔符。整数请不要加分隔符，小数请写出第四位</translation>
        </message>
        <message>
            <source>“{text}” is not a Python type.</source>
            <translation>“{text}”不是 Python 类型。</translation>
        </message>
        <message>
            <source>“{text}” is not a number such as 2.5.</source>
            <translation>“{text}”不是数字（如 2.5）。</translation>
        </message>
        <message>
            <source>“{text}” is not a whole number.</source>
            <translation>“{text}”不是整数。</translation>
        </message>
        <message>
            <source>“{text}” is not valid JSON: {error}</source>
            <translation>“{text}”不是有效的 JSON：{error}</translation>
        </message>
        <message>
            <source>“{value}” is not a regular expression: {error}</source>
            <translation>“{value}”不是正则表达式：{error}</translation>
        </message>
        <message>
            <source>“{value}” is not a value for “{key}”, whose type is {type}. Correct it in “{name}”, or write it in Python.</source>
            <translation>“{value}”不是“{key}”的有效值，其类型为 {type}。请在“{name}”中更正，或用 Python 编写。</translation>
        </message>
        <message>
            <source>“{value}” is not valid Python</source>
            <translation>“{value}”不是有效的 Python</translation>
        </message>
    </context>
</TS>
