# People and tool descriptions use different words for one subject. A turn that has a word of a topic lifts the tools
# that have the others.
version: 1
settings:
  prefilter:
    selection:
      topics:
        weather: weather forecast temperature rain snow wind sunny humidity storm umbrella climate
        travel: travel trip vacation holiday flight hotel itinerary tourist destination visit accommodation airline sightseeing stay attraction tour resort
        maps: map directions route navigation distance nearby location address traffic drive coordinates place area
        transport: bus train taxi ride transit subway ticket station parking
        cars: car vehicle dealer fuel petrol charging automotive
        food: food recipe cook meal restaurant dinner lunch ingredient diet nutrition calories cuisine drink
        shopping: shop buy purchase product price deal discount coupon cart store gift cheap brand order sale retail review compare
        markets: stock invest finance market trading shares portfolio dividend earnings ticker fund equity economy economic inflation revenue bond
        crypto: crypto cryptocurrency bitcoin ethereum blockchain nft wallet coin
        money: bank payment money currency transfer loan mortgage tax invoice expense budget credit transaction
        housing: house apartment property estate rent rental bedroom home neighborhood landlord realtor
        jobs: job career resume cv hiring interview salary employer recruit vacancy employment
        news: news headline latest breaking journalism happening trending events update current trend
        web: search web internet google online browse lookup
        pages: url website webpage link scrape crawl html site domain
        research: research paper academic study scientific journal citation arxiv literature scholar publication scientist science evidence
        learning: learn course lesson teach tutor education student quiz flashcard exam university train practice skill
        language: translate language vocabulary grammar pronunciation dictionary spanish french chinese english
        writing: write rewrite text article blog essay copywriting draft summarize summary
        documents: document pdf docx word report markdown
        files: file folder directory path save filesystem
        tables: spreadsheet excel csv xlsx sheet table column
        slides: slides presentation powerpoint ppt pptx deck
        charts: chart graph plot diagram visualize draw
        images: image photo picture art illustration logo design meme gif painting drawing
        video: video youtube clip transcript subtitle stream
        films: movie film tv cinema actor series episode netflix watch
        music: music song playlist album artist spotify lyrics chord audio podcast listen
        books: book novel author reading library
        games: game puzzle chess trivia gaming player play riddle card
        sport: sport football soccer basketball nba nfl league match team tournament
        health: health medical doctor symptom drug disease clinical patient therapy medicine treatment hospital
        fitness: fitness workout exercise gym habit weight
        calendar: calendar meeting schedule appointment event agenda availability
        tasks: task todo reminder note checklist remember deadline
        mail: email mail inbox gmail message send reply contact sms slack notify
        social: twitter tweet instagram facebook reddit linkedin social post
        marketing: marketing seo keyword advertising campaign ads competitor
        business: company business customer sales crm startup client
        law: law legal regulation court legislation lawyer government policy election
        code: code repository git github commit branch programming developer bug api library framework
        operations: server deploy cloud container kubernetes docker logs monitoring network
        data: database sql query dataset analytics statistics records table
        security: security password vulnerability breach hacked malware
        maths: calculate math equation formula calculator compute
        time: time date timezone clock today tomorrow yesterday
        space: space nasa planet astronomy mars satellite moon
        stars: astrology horoscope zodiac tarot fortune
        devices: light thermostat device appliance volume conditioner
        history: history historical ancient era museum culture encyclopedia wikipedia
        support: ticket helpdesk complaint incident issue support
        charity: charity nonprofit donate volunteer
